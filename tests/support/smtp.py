"""A real mail server on loopback, which keeps what it accepts and misbehaves on demand."""

import socket
import ssl
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

SENDER = "sender@example.org"


class MailServer:
    """`with MailServer() as mail:`. With a trustme `certificate`, `security` says how to use it."""

    def __init__(self, security="none", certificate=None, password=None):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.security, self.password = security, password
        self.messages, self.logins = [], []
        self.refusals = {}  # address -> the reply to RCPT
        self.on_data = lambda server, message: None  # may return a reply other than 250
        self.options = {"authenticator": self.authenticate, "auth_require_tls": False}
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            self.options["ssl_context" if security == "tls" else "tls_context"] = context
        self.controller = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", **self.options
        )
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    @property
    def settings(self):
        """The `[email]` keys that aim a home at this server, as TOML."""
        return (
            f'[email]\nhost = "127.0.0.1"\nport = {self.port}\n'
            f'security = "{self.security}"\nsender = "{SENDER}"\n'
        )

    def take(self):
        """The messages since the last call."""
        taken, self.messages = self.messages, []
        return taken

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append((login.login.decode(), login.password.decode()))
        # Real servers repeat what they were sent.
        refusal = f"535 5.7.8 bad {login.login.decode()} {login.password.decode()}"
        if login.password.decode() == self.password:
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=refusal)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.password and not session.authenticated:
            return "530 5.7.0 Authentication required"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return f"{self.refusals[address]} <{address}> is not welcome"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        assert envelope.rcpt_tos == [message["To"]]
        if refusal := self.on_data(server, message):
            return refusal
        self.messages.append(message)
        return "250 OK"


def text_of(message):
    """The plain part, on one line."""
    return " ".join(message.get_body(("plain",)).get_content().split())
