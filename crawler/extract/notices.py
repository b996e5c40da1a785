"""The words in which sites turn a visitor away.

A `_TITLE` pattern is for a whole title or heading. A `_NOTICE` pattern is for the start of a sentence, so
that the same words, quoted or reported in the middle of one, are not taken for the notice itself.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


_SORRY = r"(?:(?:oops|whoops|sorry|we.re sorry|we are sorry|unfortunately|uh.oh|error)\W+(?:but )?)*"
_PLEASE = r"(?:to (?:continue|proceed),? )?(?:please,? |you (?:must|need to|have to) )?"

_HUMAN = r"(?:that )?you(?:.re| are) (?:an? )?(?:human|real person|not a (?:ro)?bot)"
BOT_TITLE = _any(
    r"(?:just a moment|attention required|one more step|pardon our interruption|are you (?:a )?(?:robot|human)"
    r"|(?:human|bot) verification|robot check|robot or human|request (?:rejected|blocked)|ddos-guard"
    r"|access to this page has been denied|(?:sorry, )?you have been blocked|nur einen moment|un instant"
    r"|un momento|even geduld|один момент|しばらくお待ちください|请稍候|人机验证)\W*"
)
BOT_NOTICE = _any(
    rf"{_PLEASE}(?:verify(?:ing)?|confirm|prove|making sure|let.s confirm|checking if) {_HUMAN}",
    rf"(?:we (?:just )?(?:need|have|want) to (?:verify|make sure|confirm|check)|press (?:&|and) hold to confirm"
    rf"|{_PLEASE}click the box below to let us know) {_HUMAN}",
    r"(?:checking|verifying) (?:your (?:browser|connection)(?: before|\W*$)|if the site connection is secure)",
    rf"{_PLEASE}(?:complete|solve) (?:the|this) (?:security check|captcha)(?: below)?"
    r"(?:\W*$| to (?:access|continue|proceed))",
    rf"{_PLEASE}(?:enter|type) the (?:characters|letters) (?:that )?(?:you see|shown|in the image)",
    r"(?:our systems? ha(?:ve|s)|we.ve|we have) detected unusual (?:traffic|activity) from your",
    r"enable javascript and cookies to continue|please enable js and disable any ad blocker",
    r"request unsuccessful\. incapsula|incapsula incident id|the requested url was rejected",
    r"your request has been (?:flagged|identified) as (?:potentially |part of a network of )?automated",
    r"(?:bitte )?bestätigen sie, dass sie (?:ein mensch|kein roboter)",
    r"(?:veuillez )?(?:confirme[rz]|vérifie[rz]|prouve[rz]|nous vérifions) que vous "
    r"(?:êtes (?:un )?humain|n.êtes pas un robot)",
    r"(?:por favor,? )?(?:verifi(?:ca|que)|confirm[ae]) (?:que|di) "
    r"(?:(?:usted )?(?:eres|es)|você é|essere) (?:u[nm] )?(?:ser |essere )?h?umano",
    r"(?:bevestig|verifieer|controleer) dat (?:u|je) (?:een mens|geen robot) bent",
    r"подтвердите, что вы (?:человек|не робот)",
    r"(?:人間である|ロボットでない|ロボットではない)ことを確認|请?(?:确认|验证)您是真人",
)

_PIECE = r"(?:article|story|content|report|post|page|analysis|document)"
_READ_ON = (
    r"(?:(?:continue|keep) reading|read on\b|(?:read|unlock|access|view|see) "
    rf"(?:the (?:rest|(?:full|whole|entire) {_PIECE})|this {_PIECE}))"
)
_SUBSCRIBE = r"(?:subscribe|become a (?:subscriber|member)|(?:buy|purchase|start) a subscription|upgrade)"
PAYWALL_NOTICE = _any(
    rf"{_PLEASE}(?:(?:log|sign) ?in or )?{_SUBSCRIBE}(?: now| today| or (?:log|sign) ?in)? to "
    rf"(?:{_READ_ON}|continue\W*$)",
    rf"to {_READ_ON}[\w ]{{0,30}}?,? {_PLEASE}(?:(?:log|sign) ?in or )?(?:{_SUBSCRIBE}|be a subscriber)",
    rf"(?:the rest of )?this (?:premium )?{_PIECE} is (?:only |exclusively )?"
    r"(?:for|(?:available|reserved|exclusive) (?:only |exclusively )?(?:to|for)) (?:\w+ ){0,2}subscribers",
    r"you(?:.ve| have) (?:reached|used|read) (?:all )?(?:of )?(?:your|the) [\w ]{0,30}"
    r"(?:free (?:articles?|stories)|article limit)",
    r"(?:continue|keep) reading with a [\w -]{0,20}(?:subscription|free trial)",
    r"a subscription is required to|this is a preview of subscription content|subscription required\W*$",
    r"(?:jetzt )?(?:abonnieren und weiterlesen|weiterlesen mit \w+[ -]?(?:\+|plus|abo))",
    r"dieser (?:artikel|inhalt) ist (?:nur |exklusiv )?(?:für )?abonnent",
    r"(?:la suite(?: de cet article)?|cet article) est réservée? (?:aux|à nos) abonnés",
    r"abonnez-vous pour (?:lire|continuer)|suscr[ií]b[ae][ts]e para (?:seguir|continuar) leyendo",
    r"este (?:artículo|contenido) es exclusivo para suscriptores|abbonati per (?:continuare a )?leggere",
    r"dit artikel is (?:alleen|exclusief) (?:beschikbaar )?voor abonnees|assine para continuar",
    r"この記事は有料(?:会員限定|記事)",
)

_LOG_IN = r"(?:(?:log|sign)[ -]?(?:in|on))"
LOGIN_TITLE = _any(
    rf"(?:(?:please |members? |user |staff |account )?{_LOG_IN}(?: required| or (?:register|sign up)"
    r"| to (?:continue|your account|\w+))?|authentication required|single sign-on|anmeld(?:en|ung)|einloggen"
    r"|connexion|se connecter|identifiez-vous|inici(?:ar|o de) sesión|accedi|inloggen|entrar|вход|ログイン|登录)\W*"
)
LOGIN_NOTICE = _any(
    rf"{_SORRY}{_PLEASE}(?:{_LOG_IN}|be (?:logged|signed)[ -]in|register|create an? (?:free )?account)"
    rf"(?: or (?:register|sign up|{_LOG_IN}|create an? (?:free )?account))?(?: for free)? to "
    rf"(?:{_READ_ON}|continue\W*$)",
    rf"to {_READ_ON}[\w ]{{0,30}}?,? {_PLEASE}(?:{_LOG_IN}|register)",
    rf"this {_PIECE} is (?:only )?(?:for|(?:available|restricted) (?:only )?to) "
    r"(?:registered|logged.in|signed.in|members)",
    r"bitte melden sie sich an, um (?:diese[nr]? (?:seite|inhalt|artikel)|weiterzulesen|fortzufahren)",
    r"(?:veuillez vous connecter|connectez-vous|vous devez être connecté) pour "
    r"(?:continuer|lire la suite|accéder à ce)",
    r"inici[ae] sesión para (?:continuar|seguir leyendo|ver est)|log in om verder te",
)

_THING = r"(?:web ?)?(?:page|file|document|article|content|resource|url|record)"
_ECHO = r"""(?:["“‘'«].{1,200}?["”’'»]|/\S*|https?://\S+)"""
_GONE = (
    r"(?:(?:was |is )?not found|(?:can.?t|cannot|could ?n.t) be found|could not be found|does ?n.t exist"
    r"|does not exist|no longer exists|is no longer available|has been (?:removed|deleted)"
    r"|(?:may|might) have been (?:re)?moved)"
)
_MISSING = (
    rf"(?:the |this |that )?(?:requested )?{_THING}(?: (?:that )?you[\w ’']{{3,30}}?)?(?:,? {_ECHO},?)? {_GONE}"
    r"|(?:it (?:seems|looks like) )?we (?:can.?t|cannot|couldn.t|could not|were unable to) (?:seem to )?find "
    rf"(?:(?:the|this|that|an?|any) {_THING}s?(?: (?:about|matching|called))?(?: {_ECHO})?|{_ECHO}|what you.+)"
    r"|die (?:\w+ ){0,3}seite (?:wurde nicht gefunden|konnte (?:leider )?nicht gefunden werden|existiert nicht)"
    r"|(?:la|cette) page (?:[\w ]{1,25} )?(?:n.existe (?:pas|plus)|est introuvable)"
    r"|la página (?:[\w ]{1,25} )?no existe|お探しのページ[はが]見つかりません(?:でした)?"
)
MISSING_TITLE = _any(
    rf"{_SORRY}(?:(?:http |error |fehler |erreur )*404(?: error)?\W*)?"
    rf"(?:{_MISSING}|not found|no such {_THING}|nothing (?:was )?found|no results(?: found)?"
    r"|(?:seite )?nicht gefunden|page (?:non trouvée|introuvable)|pagina niet gevonden"
    r"|p[áa]gina n(?:o|ão) encontrada|pagina non trovata|nie znaleziono strony|페이지를 찾을 수 없습니다"
    r"|страница не найдена|ページが見つかりません|页面不存在|(?<=404)|(?<=404 error))"
    r"(?: you[\w ’']{3,30})?(?:\W*404\W*|\W*|(?: for|:) [\"“‘'/].*)"
)
MISSING_NOTICE = _any(
    rf"{_SORRY}(?:{_MISSING})(?:[.!:,。]|$| (?:on|or|for|you|at)\b)",
    rf"{_SORRY}(?:no (?:results|pages?)|nothing) (?:(?:were |was )?found )?(?:for|match\w+) {_ECHO}",
)

SHELL_NOTICE = _any(
    r"(?:loading|please wait|one moment|redirecting|wird geladen|lädt|laden|chargement|cargando|caricamento"
    r"|carregando|загрузка|読み込み中|加载中)(?:\W*$|[\w ,]{0,30}(?:\.\.\.|…)$|, please wait| en cours)",
    rf"{_SORRY}{_PLEASE}(?:enable|turn on|activate) (?:javascript|cookies|it to continue)",
    rf"{_SORRY}(?:this|our|the) (?:web ?)?(?:site|page|app|application|portal) (?:requires|needs) javascript",
    r"we.re sorry,? but .{1,60} without javascript",
    r"javascript (?:is (?:required|disabled|not (?:enabled|available))|must be enabled)"
    r"(?:\W*$| in (?:your|this)| to (?:use|view|run) this)",
    r"your browser (?:does not|doesn.t) support javascript",
    r"bitte aktivieren sie javascript|veuillez activer javascript|(?:por favor,? )?(?:activ|habilit)[ae] javascript",
    r"(?:we|(?:this|our) (?:web ?)?site) (?:also )?uses? (?:\w+ ){0,2}cookies",
    r"(?:wir verwenden|diese web(?:site|seite) verwendet|nous utilisons des|ce site utilise des|utilizamos) cookies",
)
