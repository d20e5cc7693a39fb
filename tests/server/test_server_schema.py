"""schemathesis, against the service's own OpenAPI document. PARAPH_EXAMPLES makes it run longer."""

import os
import subprocess
import sys


def test_no_request_gets_a_5xx_an_undocumented_answer_or_in_with_no_key(client_with, tmp_path):
    checks = [
        "not_a_server_error",
        "ignored_auth",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
    ]
    with client_with(rate_limit=10**6) as client:
        options = {
            "--header": f"Authorization: {client.headers['authorization']}",
            "--checks": ",".join(checks),
            "--phases": "examples,coverage,fuzzing"
            if "PARAPH_EXAMPLES" in os.environ
            else "examples,fuzzing",
            "--max-examples": os.environ.get("PARAPH_EXAMPLES", "5"),
            "--suppress-health-check": "all",
            "--seed": "1",
            "--request-timeout": "120",  # A route's first call may compile.
        }
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{client.base_url}/openapi.json",
        ]
        command += [f"{name}={value}" for name, value in options.items()]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert client.get("/v1/key").is_success  # So it was never locked out of the routes.
