"""The review page: queues, letters with their evidence, decisions and the blind audit."""
