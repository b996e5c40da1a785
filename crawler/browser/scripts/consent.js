// Answers consent dialogs: declines, else closes, and accepts only when there is no article without that.
// A button is pressed only if its whole label is such an answer and it sits in a box that asks about cookies.

const CONSENT_MS = 7000;
const MAX_DIALOG_CHARS = 6000;
const TOPIC = /cookie|kakor|eväste|ciasteczk|süti|çerez|куки|クッキー|쿠키|traceurs|we and our (\d+ )?partners/i;
const DIALOG_NAME = /(cookie|consent|gdpr|cmp)[\w-]*(banner|notice|bar\b|popup|dialog|modal|overlay|wall|gate)/i;
const whole = (...labels) => new RegExp(`^(${labels.join("|")})$`, "u");
const ANSWERS = {
  decline: whole(
    "(i )?(reject|decline|refuse|deny|disagree|do not (accept|agree|consent))( all)?" +
      "( (optional|additional|analytics|non-essential))?( cookies)?( and (close|continue))?",
    "((accept|allow|use) )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?",
    "no,? thanks|continue without (accepting|agreeing)",
    "(alle[s]? )?(cookies )?ablehnen|nur (technisch )?(notwendige|erforderliche|essenzielle)( cookies)?( akzeptieren| zulassen)?",
    "(tout |je )?refuser?( tout| (tous )?les cookies)?|continuer sans accepter",
    "(rechazar|rejeitar|recusar|rifiuta|rifiuto)( (todo|todas|todos|tudo|tutto|tutti))?( (las|os|i) cookies?)?",
    "continua senza accettare|solo (las )?necesarias|(alles? )?(cookies )?(weigeren|afwijzen)|alleen noodzakelijke?( cookies)?",
    "odrzuć( wszystkie| wszystko)?|(avvisa|neka|afvis|avvis)( all[ae])?|hylkää( kaikki)?|odmítnout( vše)?",
    "(tümünü )?reddet|отклонить( все)?|(すべて)?拒否(する)?|(全部)?拒绝|(모두 )?거부",
  ),
  close: whole("[×✕✖x]|(close|dismiss|hide)( this)?( cookie)?( message| banner| dialog)?|schlie(ß|ss)en|fermer|cerrar|chiudi|fechar|sluiten|zamknij|stäng|закрыть|閉じる|关闭|닫기"),
  accept: whole(
    "(yes,? )?(i )?(accept|agree|allow|consent)( all)?( additional)?( cookies)?( (and|&) (close|continue))?|ok(ay)?|got it|i understand",
    "(alle[s]? )?(cookies )?(akzeptieren|zustimmen|annehmen|accepteren)( und weiter)?|einverstanden|akkoord",
    "(tout |j')?accepter?( tout| et (fermer|continuer))?|(aceptar|acepto|aceitar|accetta|accetto)( (todo|todas|todos|tudo|tutto|tutti))?",
    "akceptuję|zaakceptuj( wszystkie)?|(godkänn|acceptera|godta)( all[ae])?|hyväksy( kaikki)?|přijmout( vše)?",
    "(tümünü )?kabul et|принять( все)?|(すべて)?同意(する)?|(全部)?接受|(모두 )?동의",
  ),
};
const FIELDS = "textarea, input:not([type]), input[type=text], input[type=email], input[type=password]";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

const isDialog = (element) => element.matches(DIALOGS);
const floats = (element) => isDialog(element) || getComputedStyle(element).position === "fixed";
const pressed = new Set();

function asksConsent(box) {
  const isFrame = box === document.body && outside.floating;
  const declared = isFrame || isDialog(box) || DIALOG_NAME.test(namesOf(box));
  if (!isFrame && box.matches("html, body, main, article")) return false;
  if (!declared && !floats(box) && getComputedStyle(box).position !== "sticky") return false;
  const text = textOf(box, MAX_DIALOG_CHARS, (element) => element.matches("script, style"));
  if (text.length >= MAX_DIALOG_CHARS || !TOPIC.test(text) || findAll(FIELDS, box).some(isShown)) return false;
  // A menu may list a page about cookies, but says little of its own.
  const ownWords = textOf(box, MAX_DIALOG_CHARS, (element) => element.matches("script, style, nav, a[href]"));
  if (!declared && ownWords.length < text.length / 3) return false;
  // An application may fix its whole layout in place, and an article may show a banner as an example.
  if (!floats(box) && box.closest("article, figure") && !isShort()) return false;
  return isFrame || !findAll(declared ? "main, article" : "main, article, h1", box).length;
}

/** The buttons of the consent dialogs on show, with what each would answer. */
function consentButtons() {
  const buttons = [];
  // Its words are left out even if we don't know its language well enough to answer.
  for (const box of findAll(DIALOGS)) if (isShown(box) && asksConsent(box)) dialogs.add(box);
  for (const control of findAll(CONTROLS)) {
    const label = labelOf(control);
    const answer = Object.keys(ANSWERS).find((name) => ANSWERS[name].test(label));
    const dialog = answer && isShown(control) && [...ancestry(control)].findLast(asksConsent);
    if (!dialog) continue;
    dialogs.add(dialog);
    if (!pressed.has(control)) buttons.push({ control, answer });
  }
  return buttons;
}

function* consent() {
  let buttons = consentButtons();
  let dismissed = false;
  for (const answer of Object.keys(ANSWERS)) {
    const button = buttons.find((candidate) => candidate.answer === answer);
    if (!button) continue;
    const lacksArticle = outside.floating ? outside.hostIsShort : isShort();
    if (!lacksArticle && (dismissed || answer === "accept")) return;
    pressed.add(button.control);
    dismissed = true;
    const press = function* () {
      button.control.click();
      // The answer takes effect in the page around this frame, so the crawler looks there first.
      if (outside.floating) yield "answered";
      yield* react();
    };
    yield* staying(press(), (url) => lacksArticle || url.pathname === location.pathname);
    buttons = consentButtons();
  }
}
