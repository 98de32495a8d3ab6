"""The embedding model: a sentence encoder in ONNX form, from a folder or the Hugging Face hub."""

import importlib.util
import os
from typing import TYPE_CHECKING, Any

from kmgen.core.errors import KmgenError

if TYPE_CHECKING:
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
# The length that the default model was trained on. Longer input is also much slower.
_MAX_TOKENS = 128
_WHERE_TO_SET = "`recall.model` in your personal kmgen.toml"


class EmbeddingModel:
    def __init__(self, name: str = "") -> None:
        """Load the model from an absolute folder, or by its hub name (downloaded once)."""
        if not all(map(importlib.util.find_spec, _LIBRARIES)):
            raise KmgenError(
                "Semantic search needs the extra `semantic`. In your clone of kmgen, install "
                'again with it and any others that you use: `pipx install --force ".[semantic]"`, '
                "or the same with uv or pip."
            )
        # Set before the imports: ONNX Runtime would send an event before the call below.
        os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
        import onnxruntime
        import tokenizers

        name = name or DEFAULT_MODEL
        tokenizer, weights = _from_folder(name) if os.path.isabs(name) else _from_hub(name)
        info = os.stat(weights)
        self.identity = (weights, info.st_size, info.st_mtime_ns, _MAX_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer)
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MAX_TOKENS)
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.size = len(self.embed("test"))
        except Exception as error:  # Neither library's errors share a narrower base.
            raise KmgenError(
                f"The model at {weights} can't be used: {error}\n"
                f"Fetch it again, or name a sentence encoder as {_WHERE_TO_SET}."
            ) from None

    def embed(self, text: str) -> "NDArray[Any]":
        """Return a unit vector. Texts are not batched: quantisation would make them interact."""
        import numpy

        ids = numpy.array([self._tokenizer.encode(text).ids or [0]], numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0][0]
        vector: NDArray[Any] = numpy.atleast_2d(output).mean(axis=0, dtype=numpy.float32)
        vector /= numpy.linalg.norm(vector) or 1
        return vector


def _from_folder(folder: str) -> tuple[str, str]:
    tokenizer = os.path.join(folder, _TOKENIZER)
    weights = next(filter(os.path.isfile, (os.path.join(folder, each) for each in _WEIGHTS)), None)
    if not (weights and os.path.isfile(tokenizer)):
        raise KmgenError(
            f"{folder} is not a folder with {_TOKENIZER} and model.onnx. Fix {_WHERE_TO_SET}."
        )
    return tokenizer, weights


def _from_hub(name: str) -> tuple[str, str]:
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_WEIGHTS)]
    weights = next((each for each in cached[1:] if isinstance(each, str)), None)
    if isinstance(cached[0], str) and weights:
        return cached[0], weights
    try:
        return _download(name)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        cause = str(error).strip().partition("\n")[0]
        raise KmgenError(
            f"The model {name} could not be downloaded: {cause}\n"
            f"Try again when online, or name a model's folder as {_WHERE_TO_SET}."
        ) from None


def _download(name: str) -> tuple[str, str]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    tokenizer = hf_hub_download(name, _TOKENIZER)
    for file in _WEIGHTS[:-1]:
        try:
            return tokenizer, hf_hub_download(name, file)
        except EntryNotFoundError:
            continue
    return tokenizer, hf_hub_download(name, _WEIGHTS[-1])
