"""TF-IDF with weights that are fitted once and then frozen, so that no score moves another."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

Terms = Sequence[str]


class Weights:
    def __init__(self, passages: Sequence[Terms]) -> None:
        # Hashing needs no vocabulary: a term that the fit never saw still counts, as a rare one.
        self._counts = HashingVectorizer(analyzer=list, n_features=2**18, alternate_sign=False, norm=None)
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(self._counts.transform([*passages, []]))

    def cosines(self, query: Terms, passages: Sequence[Terms]) -> list[float]:
        """Of each passage with the query, from 0 to 1."""
        vectors = self._tfidf.transform(self._counts.transform([query, *passages]))
        return [float(value) for value in (vectors[1:] @ vectors[0].T).toarray().ravel()]

    def idf(self, terms: Terms) -> dict[str, float]:
        if not terms:
            return {}
        columns = self._counts.transform([[term] for term in terms]).indices
        return {term: float(self._tfidf.idf_[column]) for term, column in zip(terms, columns, strict=True)}
