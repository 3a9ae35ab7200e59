"""A document's name is often its patient's. Ids, logs and checks get a pseudonym, which only the key can make."""

from etl.keys import keyed_hash, workspace_key
from etl.store.review_file import NAMING_STAYS, read_rows, writing
from etl.workspace import Workspace

DIGITS = 16


def pseudonym(key: str, source: str, name: str) -> str:
    """`name` is the file's path within the input, with / between its folders."""
    return f"file-{keyed_hash(key, f'{source}/{name}')[:DIGITS]}"


def rename_in_reviews(workspace: Workspace, source: str) -> None:
    """Format 1 kept the decisions and audits of a folder of .txt letters under the files' names."""
    named = "WHERE source = ?1 AND stay_id LIKE '%.txt'"
    query = " UNION ".join(f"SELECT stay_id FROM {table} {named}" for table in NAMING_STAYS)
    if read_rows(workspace, {"stay_id": str}, query, source).is_empty():
        return
    key = workspace_key(workspace)
    with writing(workspace) as con:
        con.create_function("pseudonym", 1, lambda name: pseudonym(key, source, name))
        con.execute("PRAGMA secure_delete = ON")
        for table in NAMING_STAYS:
            con.execute(
                f"UPDATE {table} SET stay_id = pseudonym(stay_id), patient_id = pseudonym(stay_id) {named}", [source]
            )
