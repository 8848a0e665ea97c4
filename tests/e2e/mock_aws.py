"""The services that give AWS credentials, beside an S3 that checks each signature, all on one loopback port."""

import datetime
import hashlib
import hmac
import json
import re
import time
import urllib.parse

from mock_s3 import Handler, MockS3

ROLE = "arn:aws:iam::111122223333:role/kiln"
IDENTITY, AGENT_TOKEN, SESSION = "a.web+token", "the agent's token", "a metadata session"


def iso_time(seconds):
    return datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc).isoformat().replace("+00:00", "Z")


class AwsHandler(Handler):
    def signer(self, body, service):
        """Returns the id of the live key that signed the request as Signature Version 4 says, and the region."""
        key, day, region, names, signature = re.fullmatch(
            rf"AWS4-HMAC-SHA256 Credential=(.+)/(\d+)/(.+)/{service}/aws4_request, ?"
            r"SignedHeaders=(.+), ?Signature=(.+)",
            self.headers["Authorization"]).groups()
        secret, token, expiry = self.server.keys.get(key, ("", "", 0))
        path, _, query = self.path.partition("?")
        canonical = "\n".join([self.command, path, "&".join(sorted(query.split("&"))),
                               *(f"{name}:{self.headers[name]}" for name in names.split(";")), "", names,
                               hashlib.sha256(body).hexdigest()])
        text = "\n".join(["AWS4-HMAC-SHA256", self.headers["X-Amz-Date"], f"{day}/{region}/{service}/aws4_request",
                          hashlib.sha256(canonical.encode()).hexdigest()])
        digest = f"AWS4{secret}".encode()
        for part in day, region, service, "aws4_request", text:
            digest = hmac.digest(digest, part.encode(), "sha256")
        is_sound = digest.hex() == signature and self.headers.get("x-amz-security-token", "") == token
        return key if is_sound and time.time() < expiry else None, region

    def sts(self, body):
        form = dict(urllib.parse.parse_qsl(body.decode()))
        is_known = form.get("WebIdentityToken") == IDENTITY if form["Action"] == "AssumeRoleWithWebIdentity" else (
            self.signer(body, "sts")[0] and form.get("ExternalId") == "studio")
        if not is_known or form["RoleArn"] != ROLE or len(form["RoleSessionName"]) < 2:
            return 403, b"<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>"
        fields = "".join(f"<{name}>{value}</{name}>" for name, value in self.server.issue(form["Action"]).items())
        return 200, f"<Response><Result><Credentials>{fields}</Credentials></Result></Response>".encode()

    def metadata(self):
        if self.command == "PUT" and "x-aws-ec2-metadata-token-ttl-seconds" in self.headers:
            return 200, SESSION.encode()
        if self.headers["x-aws-ec2-metadata-token"] != SESSION:
            return 401, b""
        return 200, {"/latest/meta-data/iam/security-credentials/": lambda: b"farm",
                     "/latest/meta-data/iam/security-credentials/farm": lambda: self.as_json("instance")}[self.path]()

    def as_json(self, source):
        return json.dumps(self.server.issue(source, "Token")).encode()

    def list_uploads(self):
        """One to a page, and of the whole bucket, as a server that ignores the prefix would give."""
        marker = dict(urllib.parse.parse_qsl(self.path.partition("?")[2])).get("key-marker", "")
        later = sorted(key for key in self.server.uploads if key > marker)
        upload = "".join(f"<NextKeyMarker>{key}</NextKeyMarker><Upload><Key>{key}</Key><UploadId>u/1</UploadId>"
                         f"<Initiated>{iso_time(self.server.uploads[key])}</Initiated></Upload>" for key in later[:1])
        return f"<Result><IsTruncated>{str(len(later) > 1).lower()}</IsTruncated>{upload}</Result>".encode()

    def outcome(self, body):
        server = self.server
        if self.path == "/sts":
            return self.sts(body)
        if self.path == "/agent":
            return (200, self.as_json("container")) if self.headers["Authorization"] == AGENT_TOKEN else (401, b"")
        if self.path.startswith("/latest/"):
            return self.metadata()
        key, region = self.signer(body, "s3")
        if region != server.region:
            error = f"<Error><Code>AuthorizationHeaderMalformed</Code><Region>{server.region}</Region></Error>"
            return 400, error.encode()
        if not key:
            server.refusals += 1
            return 400, b"<Error><Code>ExpiredToken</Code></Error>"
        server.used.append(key)
        server.hosts.add(self.headers["Host"].split(":")[0])
        if self.path.endswith("?uploadId=u%2F1"):
            del server.uploads[self.path.split("?")[0].removeprefix("/art/")]
        return super().outcome(body)


class MockAws(MockS3):
    def __init__(self):
        self.keys, self.uploads, self.used, self.hosts = {}, {}, [], set()
        self.refusals, self.region, self.life = 0, "us-east-1", 3600
        super().__init__(AwsHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def issue(self, source, token_name="SessionToken"):
        """Makes a key, whose id starts with the name of its source."""
        key, expiry = f"{source}{len(self.keys)}", time.time() + self.life
        self.keys[key] = f"hunter2/{key}", "t" * 900, expiry
        return {"AccessKeyId": key, "SecretAccessKey": self.keys[key][0], token_name: self.keys[key][1],
                "Expiration": iso_time(expiry)}
