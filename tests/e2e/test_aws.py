"""How a daemon finds and renews its AWS credentials, and its bucket. Every endpoint is the tests' own mock."""

import json
import shutil
import ssl
import time

import pytest

from flipbooks import write
from harness import eventually, kiln, make_certificate
from http_calls import ask
from mock_aws import AGENT_TOKEN, IDENTITY, ROLE, MockAws


@pytest.fixture
def aws(monkeypatch):
    with MockAws() as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", server.url + "/sts")
        monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", server.url)
        yield server
        server.shutdown()


def keys_in(grant):
    return (f"aws_access_key_id = {grant['AccessKeyId']}\naws_secret_access_key={grant['SecretAccessKey']}\n"
            f"AWS_SESSION_TOKEN = {grant['SessionToken']}\n")


def set_up(source, aws, monkeypatch):
    """Sets up one source of credentials, and with it every later one, which must not be used."""
    monkeypatch.delenv("AWS_EC2_METADATA_DISABLED")
    if source == "instance":
        return
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", aws.url + "/agent")
    monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", write("agent-token", AGENT_TOKEN + "\n"))
    if source == "container":
        return
    write("my keys.json", {"Version": 1, **aws.issue("process")})
    config = "[default]\nregion = nowhere-1\n[profile farm]\ncredential_process = cat 'my keys.json'\n"
    monkeypatch.setenv("AWS_PROFILE", "farm")
    if source == "AssumeRole":
        config += f"role_arn = {ROLE}\nexternal_id = studio\nsource_profile = base\n[profile base]\n"
        config += keys_in(aws.issue("base"))
    write("aws-config", config)
    if source != "process":
        write("aws-credentials", f"\ufeff# Ours.\n[ farm ]\n{keys_in(aws.issue('profile'))}".replace("\n", "\r\n"))
    if source in ("AssumeRoleWithWebIdentity", "variables"):
        monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", write("identity", IDENTITY + "\n"))
        monkeypatch.setenv("AWS_ROLE_ARN", ROLE)
    if source == "variables":
        for name, value in zip(("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN"), aws.issue(source).values()):
            monkeypatch.setenv("AWS_" + name, value)


def stores(daemon):
    return ask(daemon, "/api/blobs", "POST", str(time.time())).status == 200


def sources_used(aws):
    return {key.rstrip("0123456789") for key in aws.used}


@pytest.mark.parametrize("source", ["variables", "AssumeRoleWithWebIdentity", "AssumeRole", "profile", "process",
                                    "container", "instance"])
def test_credentials_come_from_the_first_source_that_is_set_up(serve, aws, monkeypatch, source):
    set_up(source, aws, monkeypatch)
    daemon = serve(workers=0, flags=aws.flags)
    assert stores(daemon) and sources_used(aws) == {source}
    assert "hunter2" not in daemon.output()


def test_a_profile_may_have_quotes_comments_and_what_a_paste_brings(serve, aws):
    key, secret, token = list(aws.issue("typed").values())[:3]
    write("aws-credentials", f"['default'] # Ours\raws_access_key_id = \"{key}\"\t; new\r"
                             f"aws_secret_access_key =\u00a0{secret}\u00a0\raws_session_token = '{token}' # Today's\r")
    assert stores(serve(workers=0, flags=aws.flags)) and sources_used(aws) == {"typed"}


def test_sts_is_trusted_by_the_profiles_certificates(serve, aws, monkeypatch):
    set_up("AssumeRoleWithWebIdentity", aws, monkeypatch)
    make_certificate("127.0.0.1")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    with MockAws() as sts:
        sts.socket, sts.issue = context.wrap_socket(sts.socket, server_side=True), aws.issue
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", sts.url.replace("http", "https") + "/sts")
        assert "certificate" in kiln("serve", *aws.flags, "--listen", "127.0.0.1:0", status=3).stderr
        write("aws-config", f"[profile farm]\nca_bundle = '{shutil.copy('cert.pem', 'Farm #2.pem')}' # Ours\n")
        assert stores(serve(workers=0, flags=aws.flags))
        sts.shutdown()


def test_keys_are_renewed_before_they_expire(serve, aws, monkeypatch):
    aws.life = 3
    set_up("instance", aws, monkeypatch)
    daemon = serve(workers=0, flags=aws.flags)
    outcomes = []
    eventually(lambda: outcomes.append(stores(daemon)) or len(set(aws.used)) == 3)
    assert all(outcomes) and aws.refusals == 0 and len(aws.keys) <= 4


def test_a_file_that_is_rewritten_is_read_again_once_its_keys_are_refused(serve, aws, monkeypatch):
    set_up("profile", aws, monkeypatch)
    daemon = serve(workers=0, flags=aws.flags)
    write("aws-credentials", f"[farm]\n{keys_in(aws.issue('rotated'))}")
    del aws.keys[aws.used[0]]
    eventually(lambda: stores(daemon))
    assert sources_used(aws) == {"profile", "rotated"}


def test_a_source_that_fails_is_named_without_its_secrets_and_no_later_one_is_used(aws, monkeypatch):
    set_up("container", aws, monkeypatch)
    broken = json.dumps({"AccessKeyId": "a", "SecretAccessKey": "hunter2"})[:-1]
    for settings, words in [(f"credential_process = echo '{broken}'", "credential_process gave no AWS credentials"),
                            ("credential_process = exit 7", "status 7"), ("hunter2", "aws-config: line 2"),
                            (f"role_arn = {ROLE}\nsource_profile = default", "round in a circle"),
                            (f"role_arn = {ROLE}\ncredential_source = EcsContainer", "403 AccessDenied"),
                            (f"role_arn = {ROLE}\nsource_profile = gone", 'profile "gone" is in neither'),
                            ("sso_session = studio", "export-credentials")]:
        write("aws-config", f"[default]\n{settings}\n")
        refusal = kiln("serve", *aws.flags, "--listen", "127.0.0.1:0", status=2 if settings == "hunter2" else 3).stderr
        assert words in refusal and "hunter2" not in refusal
    assert aws.used == []


def test_the_buckets_own_region_is_followed_and_it_can_be_named_in_the_host(serve, aws, monkeypatch):
    aws.region = "eu-north-1"
    write("aws-config", f"[default]\ns3 =\n  addressing_style = virtual\n{keys_in(aws.issue('profile'))}"
                        f"endpoint_url = http://localhost:{aws.server_port}\n")
    assert stores(serve(workers=0, flags=["--blobs", "s3://art/kiln"]))
    assert aws.hosts == {"art.localhost"} and all(path.startswith("/kiln/") for path in aws.objects)


def test_only_this_farms_old_uploads_are_swept(serve, aws, monkeypatch):
    set_up("profile", aws, monkeypatch)
    long_ago = time.time() - 25 * 3600
    kept = {"elsewhere/blobs/old": long_ago, "kiln/blobs/ab/recent": time.time() - 3600}
    aws.uploads = kept | {"kiln/blobs/aa/old": long_ago, "kiln/blobs/zz/old": long_ago}
    serve(workers=0, flags=aws.flags)
    eventually(lambda: "kiln/blobs/zz/old" not in aws.uploads)
    assert aws.uploads == kept
