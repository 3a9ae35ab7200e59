"""Why a database refused a connection, in words that quote nothing of its address."""

import re

# A failure to connect has no code, only words. The first that fits counts.
CONNECTION_FAULTS = {
    "root certificate file": "the root certificate was not found. Name its file as sslrootcert in {variable}",
    "does not support SSL": "the server offers no TLS. Turn it on there, or lower sslmode in {variable}",
    "permission denied for database": "the user may not connect to this database. Grant it CONNECT",
    "too many (connections|clients)|connection slots": "the connection limit is reached. End sessions, or raise it",
    "not permitted to log in": "the user may not log in. Give it LOGIN",
    "starting up|shutting down|in recovery": "the server is starting or stopping",
    "pg_hba": "the server does not admit this user from this machine. Ask for a line in its pg_hba.con",
    '(database|role) ".*" does not exist': "the server has no such database or user. Check them in {variable}",
    "password|Login failed": "the server refused the user or the password. Check them in {variable}",
    "certificate": "a certificate was not accepted. Check sslmode, sslrootcert and sslcert in {variable}",
}
UNREACHABLE = "the server could not be reached. Check that it is up, and the host and port in {variable}"


def connection_fault(error: Exception, variable: str) -> str:
    causes = (cause for sign, cause in CONNECTION_FAULTS.items() if re.search(sign, str(error)))
    return next(causes, UNREACHABLE).format(variable=variable)
