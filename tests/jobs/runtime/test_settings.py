import re
import tomllib
from datetime import time
from pathlib import Path

import pytest

from ratings.errors import RatingsError
from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.settings import KEYS, Settings, read_settings

OPERATIONS = Path(__file__).parents[3] / "docs" / "operations.md"


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(text=None, **environment):
        if text is not None:
            (tmp_path / "ratings.toml").write_bytes(text.encode() if type(text) is str else text)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return read_settings(Home(tmp_path))

    return read


def documented():
    return re.search(r"```toml\n(.*?)```", OPERATIONS.read_text("utf-8"), re.S)[1]


def test_the_documented_values_are_the_defaults(read):
    assert read() == read(documented()) == Settings()


def test_every_setting_is_documented_with_a_comment_and_a_valid_example(read):
    example = re.sub(r"(?m)^# ", "", documented())
    keys = [f"{name}.{key}" for name, table in tomllib.loads(example).items() for key in table]
    assert sorted([*keys, "email.password"]) == sorted(KEYS)
    assert not re.findall(r"(?m)^\w+ = [^#\n]*$", example)
    assert read(example).email.recipients[1].teams == ["BOS"]


def test_a_users_own_variables_are_ignored_and_pydantics_options_refused(read):
    assert read(RATINGS_MODEL="rapm", RATINGS_EMAIL="me@example.org") == Settings()
    with pytest.raises(RatingsError, match="_env_file is not a setting"):
        read('_env_file = "other"')


def test_the_environment_overrides_one_key_and_leaves_the_rest(read):
    settings = read(
        '[email]\nport = 25\nsender = "a@example.org"\nusername = "kept"',
        RATINGS_EMAIL__PORT="2525",
        RATINGS_EMAIL__PASSWORD="007",
        RATINGS_EMAIL__USERNAME="",
        RATINGS_EMAIL__RECIPIENTS='[{"address": "b@example.org", "players": [203999]}]',
        RATINGS_ALERTS__RECIPIENTS="c@example.org, d@example.org",
        RATINGS_HOME="elsewhere",
        RATINGS_SERVICE_HOST="added by Kubernetes",
    )
    assert (settings.email.port, settings.email.username) == (2525, "kept")
    assert settings.email.password.get_secret_value() == "007"
    assert settings.email.recipients[0].players == [203999]
    assert settings.alerts.recipients == ["c@example.org", "d@example.org"]
    assert not re.search("007|@example", repr(settings))


def test_a_password_keeps_its_spaces(read):
    assert read(RATINGS_EMAIL__PASSWORD=" a b ").email.password.get_secret_value() == " a b "


def test_a_file_as_people_write_it(read):
    text = '\ufeff[schedule]\r\nrun_at = "5:15"\r\ntune_at = 03:00:00\r\nemail_on = "Friday"\r\n'
    schedule = read(text).schedule
    assert (schedule.run_at, schedule.tune_at, schedule.email_on) == (
        time(5, 15),
        time(3),
        "friday",
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "[feed]\npause_second = 1",
            "feed.pause_second is not a setting. Did you mean feed.pause_s",
        ),
        ("[emial]\nport = 1", "emial is not a setting. Did you mean email?"),
        ("feed = 3", "feed must be a table"),
        ("[feed", "line 1|end of document"),
        ("[feed]".encode("utf-16"), "UTF-8"),
        pytest.param("#" * 1_000_001, "larger than", id="large"),
        pytest.param("a = " + "[" * 5000, "TOML", id="deep"),
        ("[feed]\npause_seconds = inf", "feed.pause_seconds"),
        ('[feed]\nbase_urls = ["cdn.example.org"]', r"feed.base_urls \(item 1\): write a URL"),
        ('[feed]\nbase_urls = ["http://127.0.0.1:99999/hunter2"]', "port from 1 to 65535"),
        ('[alerts]\nheartbeat_url = "http://127.0.0.1:0/hunter2"', "port from 1 to 65535"),
        ('[site]\nurl = "http://127.0.0.1:hunter2/"', "port from 1 to 65535"),
        ("[email]\nport = 99999", "email.port"),
        ('[schedule]\nrun_at = "25:00"', "schedule.run_at: write a 24-hour time"),
        ("[schedule]\nretry_minutes = 600", "12 hours"),
        ("[schedule]\nrun_at = 5", "schedule.run_at: write a 24-hour time"),
        ('[schedule]\ntimezone = "Eastern"', "schedule.timezone: name a time zone"),
        ('[email]\nhost = "smtp.example.org"', "needs a sender"),
        ('[email]\nsecurity = "hunter2"', "email.security"),
        ('[email]\npassword = "hunter2"', "Set RATINGS_EMAIL__PASSWORD"),
        ('[email]\npasword = "hunter2"', "email.pasword is not a setting"),
        ('[email]\nrecipients = ["a@b.org", "hunter2@b.org\\nBcc: c@b.org"]', r"\(item 2\)"),
        ('[email]\nunsubscribe_url = "https://b.org/\\r\\nBcc: hunter2"', "write a URL"),
    ],
)
def test_a_bad_file_is_explained_without_its_values(read, text, said):
    with pytest.raises(RatingsError, match=said) as raised:
        read(text)
    assert "ratings.toml" in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("RATINGS_EMAIL__PASWORD", "not a setting. Did you mean RATINGS_EMAIL__PASSWORD?"),
        ("RATINGS_EMAIL_PASSWORD", "not a setting. Did you mean RATINGS_EMAIL__PASSWORD?"),
        ("RATINGS_SMTP__PASSWORD", "not a setting"),
        ("RATINGS_EMAIL__PORT", "valid integer"),
        ("RATINGS_EMAIL__RECIPIENTS", "email.recipients"),
    ],
)
def test_a_bad_variable_is_named_without_its_value(read, name, said):
    with pytest.raises(RatingsError, match=f"{name}.*{said}") as raised:
        read(**{name: "[hunter2"})
    assert "hunter2" not in str(raised.value)


def test_the_bucket_is_asked_before_the_cdn(read):
    assert ["amazonaws" in url for url in read().feed.base_urls] == [True, False]
