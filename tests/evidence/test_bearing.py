from crawler.evidence.facts import find_facts
from tests.builders import make_page


def test_pages_on_the_same_matter_elsewhere_are_not_quoted_for_a_question_about_one_country():
    pages = {
        n: make_page(
            f"http://{n}.test/", f"The European Parliament voted on Tuesday to raise its support for {place}."
        )
        for n, place in enumerate(["Moldova", "Georgia", "Armenia", "Albania", "Serbia"])
    }
    assert [fact.source for fact in find_facts(["European Parliament support for Moldova"], pages)] == [0]


def test_a_long_manual_is_quoted_on_what_was_asked_and_not_on_its_subject_at_large():
    filler = [f"A dredger of type {n} carries its own fuel and spare parts." for n in range(80)]
    answer = "The main risk of a dredger is that it cuts a buried cable."
    page = make_page("http://a.test/", *filler, "# Hazards", answer, title="Dredger manual")
    assert [fact.evidence.quote for fact in find_facts(["dredger risks"], {1: page})] == [answer]
