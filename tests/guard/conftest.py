import ssl

import pytest
import trustme


def server_context(authority, name="127.0.0.1", **options):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name, **options).configure_cert(context)
    return context


@pytest.fixture
def office(tmp_path, monkeypatch):
    """A throwaway authority, which the system's store holds for the length of the test."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "office.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "office.pem"))
    return authority
