"""mem0's half of versus_mem0. It runs in mem0's own virtualenv."""

import json
import os
import statistics
import sys
import time
from tempfile import TemporaryDirectory

MODEL = "Xenova/all-MiniLM-L6-v2"


def measure(folder: str, texts: list[str], queries: list[str]) -> list[float]:
    # It builds a model client even when it infers nothing, so it wants a key.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, OPENAI_API_KEY="unused")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from mem0 import Memory

    TextEmbedding.add_custom_model(
        MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), 384
    )
    store = {"path": f"{folder}/qdrant", "embedding_model_dims": 384, "on_disk": True}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": f"{folder}/history.db",
        }
    )
    # Whatever it loads on first use is start-up too.
    memory.add("start up", user_id="other", infer=False)
    memory.search("start up", filters={"user_id": "other"})
    start = time.perf_counter()
    memory.add(
        [{"role": "user", "content": text} for text in texts], user_id="u", infer=False
    )
    imported = time.perf_counter() - start
    times = []
    for query in queries:
        start = time.perf_counter()
        assert memory.search(query, filters={"user_id": "u"}, top_k=20)["results"]
        times.append(time.perf_counter() - start)
    return [imported, statistics.median(times)]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(json.dumps(measure(scratch, *json.load(sys.stdin))))
