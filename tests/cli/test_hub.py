"""Tokenizers by hub name, against a stand-in server."""

import json
import os
import socket
import ssl
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest
from support.stand_in_hub import Reply, StandInHub

NAME = "owner/model"
FILES = {
    "vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nhello\nworld\nHello\n",
    # The vocabulary looks cased, so the ids show whether this file arrived too.
    "tokenizer_config.json": b'{"do_lower_case": true}',
    "model.safetensors": b"weights",
}
IDS = [5, 6]
GOOD = {"X-Repo-Commit": "1" * 40, "ETag": '"abc"'}


class User:
    """Runs the CLI with an empty home folder, and none of this machine's settings."""

    def __init__(self, home: Path, endpoint: str) -> None:
        self.home = home
        self.cache = home / ".cache/huggingface/hub"
        self.environment = {"HOME": str(home), "HF_ENDPOINT": endpoint}

    def run(self, name: str, variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [os.environ["TOKENLOOM_BIN"], "encode", "-", "--tokenizer", name],
            input="Hello world",
            env=self.environment | variables,
            cwd=self.home,
            capture_output=True,
            text=True,
            timeout=30,
        )

    def ids(self, name: str = NAME, **variables: str) -> list[int]:
        done = self.run(name, variables)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, name: str = NAME, **variables: str) -> str:
        done = self.run(name, variables)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    def files(self) -> list[Path]:
        return [path for path in self.home.rglob("*") if not path.is_dir()]

    def download_with_python(self, file: str) -> None:
        endpoint = self.environment["HF_ENDPOINT"]
        huggingface_hub.hf_hub_download(NAME, file, cache_dir=self.cache, endpoint=endpoint, token=False)


@pytest.fixture
def hub() -> Iterator[StandInHub]:
    with StandInHub(NAME, FILES) as server:
        yield server


@pytest.fixture
def user(hub: StandInHub, tmp_path: Path) -> User:
    return User(tmp_path, hub.url)


def test_downloads_once_and_only_the_tokenizer(hub: StandInHub, user: User) -> None:
    assert user.ids() == IDS
    snapshot = user.cache / "models--owner--model/snapshots" / hub.commit
    assert sorted(path.name for path in snapshot.iterdir()) == ["tokenizer_config.json", "vocab.txt"]
    hub.requests.clear()
    assert user.ids() == IDS
    assert user.ids(HF_HUB_OFFLINE="1") == IDS
    assert hub.requests == []


def test_pins_the_commit_after_the_first_answer(hub: StandInHub, user: User) -> None:
    user.ids()
    assert {request.path.split("/")[4] for request in hub.requests[1:]} == {hub.commit}


def test_follows_a_name_without_an_owner_to_its_new_place(hub: StandInHub, user: User) -> None:
    hub.answer = lambda path: (
        Reply(307, {"Location": f"/owner{path}"}) if path.startswith("/model/") else hub.resolve(path)
    )
    assert user.ids("model", HF_TOKEN="secret") == IDS
    assert (user.cache / "models--model/refs/main").read_text() == hub.commit
    assert {request.authorization for request in hub.requests} == {"Bearer secret"}


def test_huggingface_hub_reads_our_cache(user: User) -> None:
    user.ids()
    found = huggingface_hub.try_to_load_from_cache(NAME, "vocab.txt", cache_dir=user.cache)
    assert Path(found).read_bytes() == FILES["vocab.txt"]
    absent = huggingface_hub.try_to_load_from_cache(NAME, "tokenizer.json", cache_dir=user.cache)
    assert absent is huggingface_hub._CACHED_NO_EXIST
    report = huggingface_hub.scan_cache_dir(user.cache)
    assert (report.warnings, [repo.nb_files for repo in report.repos]) == ([], [2])


def test_completes_what_huggingface_hub_began(hub: StandInHub, user: User) -> None:
    user.download_with_python("vocab.txt")
    hub.requests.clear()
    assert user.ids() == IDS
    assert not any(request.path.endswith("vocab.txt") for request in hub.requests)


def test_does_not_mix_an_old_commit_with_a_new_one(hub: StandInHub, user: User) -> None:
    user.download_with_python("vocab.txt")
    hub.commit = "2" * 40
    hub.files["vocab.txt"] = FILES["vocab.txt"].replace(b"hello\nworld", b"world\nhello")
    assert user.ids() == [6, 5]
    assert user.ids(HF_HUB_OFFLINE="1") == [6, 5]


def test_an_unchanged_file_is_not_downloaded_for_a_new_commit(hub: StandInHub, user: User) -> None:
    user.download_with_python("vocab.txt")
    hub.commit = "2" * 40
    hub.requests.clear()
    assert user.ids() == IDS
    assert [request.method for request in hub.requests if request.path.endswith("vocab.txt")] == ["HEAD"]


def test_offline_uses_what_is_there_and_records_nothing(hub: StandInHub, user: User) -> None:
    user.download_with_python("vocab.txt")
    user.download_with_python("tokenizer_config.json")
    before = user.files()
    hub.requests.clear()
    assert user.ids(HF_HUB_OFFLINE="true") == IDS
    assert (hub.requests, user.files()) == ([], before)


def test_offline_with_nothing_cached(hub: StandInHub, user: User) -> None:
    assert "HF_HUB_OFFLINE" in user.error(HF_HUB_OFFLINE="1")
    assert hub.requests == []


def test_repairs_a_cache_whose_blobs_were_deleted(user: User) -> None:
    user.ids()
    for blob in list(user.cache.glob("*/blobs/*")):
        blob.unlink()
    assert user.ids() == IDS


def test_a_mirror_that_answers_with_a_bare_404(hub: StandInHub, user: User) -> None:
    hub.answer = lambda path: reply if (reply := hub.resolve(path)).status == 200 else Reply(404)
    assert "check the name" in user.error("owner/misspelt")
    assert user.files() == []
    assert user.ids() == IDS
    hub.requests.clear()
    assert user.ids() == IDS
    assert hub.requests == []


def test_several_processes_fill_one_cache(user: User) -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(user.ids, [NAME] * 4)) == [IDS] * 4
    assert list(user.cache.rglob("*.incomplete")) == []


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({"XDG_CACHE_HOME": "~/x"}, "x/huggingface/hub"),
        ({"XDG_CACHE_HOME": "~/x", "HF_HOME": "~/h"}, "h/hub"),
        ({"HF_HOME": "~/h", "HF_HUB_CACHE": "c"}, "c"),
    ],
)
def test_cache_location(user: User, variables: dict[str, str], folder: str) -> None:
    assert user.ids(**variables) == IDS
    assert (user.home / folder / "models--owner--model/refs/main").is_file()


def test_a_cache_that_cannot_be_written(user: User) -> None:
    (user.home / "file").touch()
    assert "cannot write to the hub cache" in user.error(HF_HUB_CACHE="file/cache")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "Bearer stored"),
        ({"HF_TOKEN": "given\n"}, "Bearer given"),
        ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, None),
    ],
)
def test_token_source(hub: StandInHub, user: User, variables: dict[str, str], expected: str | None) -> None:
    user.cache.mkdir(parents=True)
    (user.cache.parent / "token").write_text("stored\n")
    user.ids(**variables)
    assert {request.authorization for request in hub.requests} == {expected}


def test_the_storage_host_never_sees_the_token(hub: StandInHub, user: User) -> None:
    with StandInHub(NAME, FILES) as storage:
        storage.answer = lambda path: Reply(200, {"ETag": '"not/the/etag"'}, hub.resolve(path).body)

        def redirect(path: str) -> Reply:
            reply = hub.resolve(path)
            if reply.status != 200:
                return reply
            headers = {"X-Repo-Commit": hub.commit, "X-Linked-Etag": reply.headers["ETag"]}
            return Reply(302, headers | {"Location": storage.url + path})

        hub.answer = redirect
        assert user.ids(HF_TOKEN="secret") == IDS
        assert [request.authorization for request in storage.requests] == [None, None]


def test_a_404_from_the_storage_host_is_not_a_missing_file(hub: StandInHub, user: User) -> None:
    with StandInHub(NAME, FILES) as storage:
        storage.answer = lambda _: Reply(404)
        hub.answer = lambda path: Reply(302, GOOD | {"Location": storage.url + path})
        assert "answered HTTP 404" in user.error()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(401), "no such model"),
        (Reply(404, {"X-Error-Code": "RepoNotFound"}), "no such model"),
        (Reply(401, {"X-Error-Code": "GatedRepo"}), "gated"),
        (Reply(404, {"X-Error-Code": "RevisionNotFound"}), "RevisionNotFound"),
        (Reply(404, {"X-Repo-Commit": "1" * 40}), "with tokenizer files"),
        (Reply(403), "HTTP 403"),
        (Reply(503), "HTTP 503"),
        (Reply(302, {"Location": "/again"}), "too many redirects"),
        (Reply(302, GOOD | {"Location": "file:///no-such-file"}), "not an http"),
        (Reply(200, {}, b"<html>Sign in</html>"), "is this a Hugging Face hub"),
        (Reply(200, GOOD | {"ETag": '"../../outside"'}, b"{}"), "no valid commit and ETag"),
        (Reply(200, GOOD | {"X-Repo-Commit": "../../" + "1" * 34}, b"{}"), "no valid commit and ETag"),
        (Reply(200, GOOD | {"Content-Length": "100"}, b"cut short"), "cannot download"),
        (Reply(200, GOOD | {"Content-Length": str((512 << 20) + 1)}), "512 MiB"),
    ],
)
def test_a_bad_answer_leaves_nothing_behind(hub: StandInHub, user: User, reply: Reply, message: str) -> None:
    hub.answer = lambda _: reply
    error = user.error()
    assert message in error
    assert NAME in error
    assert user.files() == []


def test_retries_a_busy_server(hub: StandInHub, user: User) -> None:
    hub.answer = lambda path: Reply(429) if len(hub.requests) == 1 else hub.resolve(path)
    assert user.ids() == IDS


def test_gives_up_on_a_silent_server(hub: StandInHub, user: User) -> None:
    finished = threading.Event()
    hub.answer = lambda _: Reply(200 if finished.wait(60) else 500)
    try:
        assert "cannot download" in user.error(HF_HUB_DOWNLOAD_TIMEOUT="1")
    finally:
        finished.set()


def test_an_unreachable_server_is_named_without_its_password(user: User) -> None:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        error = user.error(HF_ENDPOINT=f"http://me:secret@{address}/")
    assert address in error
    assert "secret" not in error


def test_https(hub: StandInHub, tmp_path: Path) -> None:
    pem = str(tmp_path / "server.pem")
    subject = ["-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ed25519", "-nodes", "-keyout", pem]
    subprocess.run(["openssl", "req", "-x509", *subject, *key, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)

    with StandInHub(NAME, FILES, tls) as secure:
        user = User(tmp_path, secure.url)
        assert "certificate" in user.error()
        assert user.ids(SSL_CERT_FILE=pem, HF_HOME="a") == IDS
        assert user.ids(CURL_CA_BUNDLE=pem, HF_HOME="b") == IDS
        secure.answer = lambda path: Reply(302, GOOD | {"Location": hub.url + path})
        assert "without encryption" in user.error(SSL_CERT_FILE=pem)
        assert hub.requests == []
