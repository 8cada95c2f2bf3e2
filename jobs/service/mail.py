"""Messages, and the two places they go: a mail server or the outbox."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid
from pathlib import Path

from ratings.atomic import write_file
from ratings.errors import MailError

from ..runtime.settings import EmailSettings

PORTS = {"starttls": 587, "tls": 465, "none": 25}
LOCAL_SENDER = "ratings@localhost"
# Folding at the usual 78 characters would encode a long List-Unsubscribe past recognition.
HEADERS_UNFOLDED = SMTP.clone(max_line_length=998)


class Refused(MailError):
    """The server declined one message, and may take others."""


class Unconfirmed(MailError):
    """The server fell silent after a message, which may or may not have arrived."""


def sender_of(settings: EmailSettings) -> str:
    return settings.sender or LOCAL_SENDER


def compose(
    settings: EmailSettings, to: str, subject: str, text: str, html: str | None = None
) -> EmailMessage:
    sender = sender_of(settings)
    message = EmailMessage(SMTP)
    message["From"] = Address("Player ratings", *sender.split("@"))
    message["To"] = Address("", *to.split("@"))
    message["Subject"] = " ".join(subject.split())
    message["Date"] = datetime.now(UTC)
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def write_to_outbox(outbox: Path, name: str, message: EmailMessage) -> None:
    outbox.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_file(outbox / f"{name}.eml", message.as_bytes(policy=HEADERS_UNFOLDED))


class Server:
    """A conversation with the mail server. Each message is addressed, then handed over."""

    def __init__(self, settings: EmailSettings) -> None:
        self._settings = settings
        self._smtp: smtplib.SMTP | None = None

    def address(self, to: str) -> None:
        sender = sender_of(self._settings)
        with _in_our_words(MailError):
            smtp = self._ready()
            code, text = smtp.mail(sender)
            if code != 250:
                raise smtplib.SMTPSenderRefused(code, text, sender)
        with _in_our_words(Refused):
            code, text = smtp.rcpt(to)
        if code not in (250, 251):
            raise Refused(f"the mail server refused the address ({_codes(code, text)})")

    def hand_over(self, message: EmailMessage) -> None:
        assert self._smtp
        with _in_our_words(Unconfirmed):
            try:
                code, text = self._smtp.data(message.as_bytes(policy=HEADERS_UNFOLDED))
            except smtplib.SMTPDataError as error:
                code, text = error.smtp_code, b""
        if code != 250:
            raise Refused(f"the mail server refused the message ({_codes(code, text)})")

    def close(self) -> None:
        if self._smtp:
            with closing(self._smtp), suppress(OSError):
                self._smtp.quit()

    def _ready(self) -> smtplib.SMTP:
        """Servers hang up after a refusal or a number of messages, so dial again if need be."""
        with suppress(OSError):
            if self._smtp and self._smtp.rset()[0] == 250:
                return self._smtp
        self.close()
        self._smtp = _logged_in(self._settings)
        return self._smtp


def _logged_in(settings: EmailSettings) -> smtplib.SMTP:
    smtp = _dial(settings)
    try:
        if settings.security == "starttls":
            smtp.starttls(context=ssl.create_default_context())
        smtp.ehlo_or_helo_if_needed()
        if settings.password and settings.security != "none":
            user = settings.username or sender_of(settings)
            smtp.login(user, settings.password.get_secret_value())
    except BaseException:
        smtp.close()
        raise
    return smtp


def _dial(settings: EmailSettings) -> smtplib.SMTP:
    host, port = settings.host or "", settings.port or PORTS[settings.security]
    if settings.security == "tls":
        # Without a context of its own, smtplib accepts any certificate.
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(host, port, timeout=settings.timeout_seconds, context=context)
    return smtplib.SMTP(host, port, timeout=settings.timeout_seconds)


@contextmanager
def _in_our_words(kind: type[MailError]) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise kind(_explained(error)) from None


def _explained(error: OSError | UnicodeError) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return "the mail server's certificate is not trusted, or not for email.host"
        case ssl.SSLError():
            return "TLS failed: check that email.security suits email.port"
        case smtplib.SMTPAuthenticationError():
            return "the mail server rejected email.username or its password"
        case smtplib.SMTPResponseException(smtp_code=530):
            return "the mail server wants TLS or a login; a password is only ever sent over TLS"
        case smtplib.SMTPSenderRefused(smtp_code=code, smtp_error=text):
            return f"the mail server refused email.sender ({_codes(code, text)})"
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=text):
            return f"the mail server turned us away ({_codes(code, text)})"
        case smtplib.SMTPServerDisconnected() | TimeoutError():
            return "the mail server hung up or did not answer"
        case smtplib.SMTPException():
            return "the mail server does not offer the STARTTLS or login that the settings ask for"
        case OSError():
            return f"the mail server cannot be reached ({error.strerror})"
        case _:
            return "email.host is malformed, or the username or password is not ASCII"


def _codes(code: int, text: bytes | str) -> str:
    """A reply's numbers, such as `550 5.1.1`, without its words."""
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    detail = re.match(r"[245]\.[0-9]{1,3}\.[0-9]{1,3}(?= )", words)
    return f"{code} {detail[0]}" if detail else str(code)
