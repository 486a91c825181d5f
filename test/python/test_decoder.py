"""upraise.compile_decoder, against the same models in eager."""

import copy
import gc
import os
import pickle
import re
import runpy
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
import torch
import transformers
from causal_models import FAMILIES, VOCABULARY, causal_model, eager_logits, random_ids
from torchao import quantization as ao

import upraise

ROOT = Path(__file__).parents[2]
LENGTH = 600


@pytest.fixture(scope="module")
def llama():
    return causal_model("llama")


@pytest.fixture(scope="module")
def compiled(llama):
    return upraise.compile_decoder(llama, max_length=LENGTH)


@pytest.fixture
def decoder(compiled):
    compiled.reset()
    return compiled


def logits_in_steps(decoder, ids, ends):
    decoder.reset()
    return torch.stack([decoder(ids[:, a:b]) for a, b in zip([0, *ends], ends, strict=False)], 1)


def padded_batch():
    ids, mask = random_ids(3, 11), torch.ones(3, 11, dtype=torch.int64)
    mask[1, :4] = mask[2, :10] = 0
    return {"input_ids": ids * mask, "attention_mask": mask}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_has_eagers_logits_and_tokens(family, request):
    model = causal_model(family)
    decoder = (
        request.getfixturevalue("decoder")
        if family == "llama"
        else upraise.compile_decoder(model, LENGTH)
    )
    # Each entry point, a prompt in parts, and the last place of the cache.
    for batch, ends in (
        (1, [1, 2, 7, 8, 9, 10, 500, 501, 599, LENGTH]),
        (3, [12, 13, 14]),
        (9, [1, 2]),
    ):
        ids = random_ids(batch, ends[-1])
        expected = eager_logits(model, ids)[:, [end - 1 for end in ends]]
        torch.testing.assert_close(logits_in_steps(decoder, ids, ends), expected, atol=1e-4, rtol=0)
    for prompt in ({"input_ids": random_ids(1, 5)}, padded_batch()):
        options = dict(prompt, max_new_tokens=20, do_sample=False)
        assert decoder.generate(**options).equal(model.generate(**options))
    for report in (decoder.report, *decoder.report.entries):
        kernels = [step.kernel for step in report.steps]
        assert (kernels.count("attention"), kernels.count("scatter")) == (2, 4)
        assert "copy" not in kernels


def test_entry_points_and_tied_weights_share_one_image():
    model = causal_model("llama", vocab_size=1024, hidden_size=128, num_hidden_layers=1)
    report, weights = (
        upraise.compile_decoder(model, 1).report,
        sum(x.nbytes for x in model.parameters()),
    )
    assert [each.prepared_bytes >= weights for each in report.entries] == [True, True]
    assert weights <= report.prepared_bytes < 1.1 * weights


def test_a_prompt_ends_with_the_last_token_alone(decoder):
    flops = [step.flops for step in decoder.report.steps if step.kernel == "tile"]
    first, last = flops[3:7], flops[10:14]
    assert [100 * b < a for a, b in zip(first, last, strict=True)] == [True] * 4


def test_one_token_has_its_norms_in_its_matmuls(decoder):
    decoder(random_ids(1, 4))
    kernels = [
        [step.kernel for step in decoder.profile(random_ids(1, n)).report.steps] for n in (1, 2)
    ]
    assert [each.count("rows") for each in kernels] == [0, 5]
    assert decoder.length == 4


RECIPES = {
    "int4": (torch.float32, ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32))),
    "int4 and int8 activations": (
        torch.float32,
        ao.Int8DynamicActivationIntxWeightConfig(torch.int4, ao.PerGroup(32)),
    ),
    "float8": (torch.float32, ao.Float8WeightOnlyConfig()),
    "bf16": (torch.bfloat16, None),
    "int4 in bf16": (torch.bfloat16, ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32))),
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_narrow_model_is_as_close_as_eager(llama, name):
    dtype, recipe = RECIPES[name]
    model = copy.deepcopy(llama).to(dtype)
    if recipe:
        ao.quantize_(model, recipe)
    decoder, ids, ends = upraise.compile_decoder(model, 300), random_ids(1, 300), [*range(270, 301)]
    ours, eager = logits_in_steps(decoder, ids, ends), eager_logits(model, ids)[:, 269:]
    assert ours.dtype == dtype
    if name in ("int4", "float8"):
        # float8 turns the padding token's row of zeros into NaN.
        torch.testing.assert_close(ours, eager, atol=1e-4, rtol=0, equal_nan=True)
    else:
        exact = eager_logits(llama, ids)[:, 269:]
        assert (ours - exact).norm() <= 1.1 * (eager - exact).norm()


class Collector(transformers.generation.BaseStreamer):
    def __init__(self):
        self.seen = []

    def put(self, value):
        self.seen += value.flatten().tolist()

    def end(self):
        self.seen.append("end")


@pytest.mark.parametrize(
    "options",
    [
        {"do_sample": True, "temperature": 0.8, "top_k": 20, "num_return_sequences": 2},
        {"num_beams": 3, "repetition_penalty": 1.3},
        {"prompt_lookup_num_tokens": 3},
        {"use_cache": False},
        {"guidance_scale": 1.5},
        {"cache_implementation": "static", "prefill_chunk_size": 4},
        {"eos_token_id": list(range(2, 30))},
    ],
    ids=lambda options: next(iter(options)),
)
def test_generate_takes_the_options_of_transformers(llama, decoder, options):
    ids, results = random_ids(1, 5).repeat(1, 2), []
    for each in (decoder, llama):
        torch.manual_seed(1)
        results.append(each.generate(ids, max_new_tokens=12, **options))
    assert results[0].equal(results[1])
    assert decoder.length == 0


def test_generate_streams_and_goes_on_from_its_cache(llama, decoder):
    ids, streamer = random_ids(1, 5), Collector()
    first = decoder.generate(ids, max_new_tokens=4, streamer=streamer, return_dict_in_generate=True)
    assert streamer.seen == [*first.sequences[0].tolist(), "end"]
    for cache in (copy.deepcopy(first.cache), first.cache):
        longer = torch.cat([first.sequences, random_ids(1, 3)], 1)
        expected = llama.generate(longer, max_new_tokens=6)
        assert decoder.generate(longer, max_new_tokens=6, cache=cache).equal(expected)


@pytest.mark.parametrize(
    ("ids", "error", "message"),
    [
        (random_ids(1, LENGTH - 2), ValueError, f"the cache is full: it has 3 tokens and gets 598 more, but max_length is {LENGTH}"),
        (random_ids(2, 1), ValueError, r"the cache holds 1 sequence\(s\), but the ids have 2"),
        (random_ids(4), ValueError, r"must have the shape \(batch, tokens\)"),
        (random_ids(1, 0), ValueError, "at least one token"),
        (torch.ones(1, 1), TypeError, "must be a tensor of int64, but are torch.float32"),
        ([[1]], TypeError, "but are list"),
        (torch.cat([random_ids(1, 300), torch.tensor([[VOCABULARY]])], 1), RuntimeError, r"modeling_llama.py:\d+:0: check failed: index out of range"),
    ],
)  # fmt: skip
def test_a_call_that_fails_appends_nothing(llama, decoder, ids, error, message):
    good = random_ids(1, 4)
    decoder(good[:, :3])
    with pytest.raises(error, match=message):
        decoder(ids)
    torch.testing.assert_close(
        decoder(good[:, 3:]), eager_logits(llama, good)[:, -1], atol=1e-4, rtol=0
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_new_tokens": 10}, ValueError, "the cache is full"),
        ({"cache": transformers.DynamicCache()}, TypeError, "DynamicCache, an unknown kind of cache"),
        ({"cache_implementation": "quantized"}, ValueError, "none of the kind 'quantized'"),
        ({"output_hidden_states": True, "return_dict_in_generate": True}, ValueError, "cannot use 'output_hidden_states'"),
    ],
)  # fmt: skip
def test_generate_says_what_it_cannot_do(decoder, options, error, message):
    with pytest.raises(error, match=message):
        decoder.generate(random_ids(1, LENGTH - 2), **{"max_new_tokens": 1, **options})


def test_the_cache_of_another_decoder_is_refused(llama, decoder):
    other = upraise.compile_decoder(llama, LENGTH)
    first = other.generate(random_ids(1, 4), max_new_tokens=2, return_dict_in_generate=True)
    with pytest.raises(TypeError, match="cannot use the cache of another decoder"):
        decoder.generate(first.sequences, max_new_tokens=2, cache=first.cache)


def test_a_vast_cache_and_its_copy_take_only_what_is_filled(llama):
    decoder, ids = upraise.compile_decoder(llama, 2**22), random_ids(128, 2)
    first = decoder.generate(ids, max_new_tokens=2, return_dict_in_generate=True)
    tokens = decoder.generate(first.sequences, max_new_tokens=2, cache=copy.deepcopy(first.cache))
    assert tokens.equal(llama.generate(ids, max_new_tokens=4))


def test_what_is_no_decoder_is_refused(llama):
    with pytest.raises(
        upraise.CompileError, match="layer 0 of MambaForCausalLM has an unknown kind of cache"
    ):
        upraise.compile_decoder(causal_model("mamba"), 8)
    with pytest.raises(
        upraise.CompileError, match=r"modeling_gpt2.py:\d+: .*dropout(.|\n)*call .eval\(\)"
    ):
        upraise.compile_decoder(causal_model("gpt2").train(), 8)
    with pytest.raises(TypeError, match=r"must be a causal language model .* but is LlamaModel"):
        upraise.compile_decoder(llama.model, 8)
    with pytest.raises(ValueError, match="max_length must be at least 1, but is 0"):
        upraise.compile_decoder(llama, 0)


def test_an_older_transformers_is_refused(llama, monkeypatch):
    monkeypatch.setattr("transformers.__version__", "5.24.1")
    with pytest.raises(ImportError, match=r"5\.25 or later, but this is 5\.24\.1; run: pip"):
        upraise.compile_decoder(llama, 8)


def test_transformers_is_optional():
    program = "import sys; sys.modules['transformers'] = None; import upraise; upraise.compile_decoder(None, 8)"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "ImportError: a decoder needs transformers" in done.stderr


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def test_it_keeps_neither_the_model_nor_an_empty_cache():
    model, ids = causal_model("llama", num_hidden_layers=1), random_ids(1, 3)
    expected, weight = model.generate(ids, max_new_tokens=3), weakref.ref(model.lm_head.weight)
    decoder = upraise.compile_decoder(model, 2**22)
    del model
    gc.collect()
    assert weight() is None
    before = resident_bytes()
    assert decoder(ids).argmax() == expected[0, 3]
    assert decoder.generate(ids, max_new_tokens=3).equal(expected)
    # The whole cache would take a gigabyte.
    assert resident_bytes() - before < 2**26


def next_tokens(folder, count, ids):
    flags = [
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        f"-I{folder}",
        f"-L{folder}",
        f"-Wl,-rpath,{folder}",
    ]
    source, program = ROOT / "examples/decoder/next_tokens.c", folder / "next_tokens"
    subprocess.run(["clang-22", *flags, source, "-lUpraiseRuntime", "-o", program], check=True)
    return subprocess.run(
        [program, folder, str(count), *map(str, ids)], capture_output=True, text=True, check=False
    )


def test_c_runs_a_deployed_decoder(llama, decoder, tmp_path):
    ids = random_ids(1, 6)
    decoder.save(tmp_path)
    expected = llama.generate(ids, max_new_tokens=9)[0, 6:].tolist()
    assert list(map(int, next_tokens(tmp_path, 9, ids[0].tolist()).stdout.split())) == expected
    assert f"must be from 1 to {LENGTH}" in next_tokens(tmp_path, LENGTH, [3, 4]).stderr
    assert (
        "input 3: float32 [?, 2, 600, 16], 'keys of layer 0'" in (tmp_path / "model.h").read_text()
    )


def test_a_loaded_decoder_starts_empty_and_generates(llama, decoder, tmp_path):
    ids = random_ids(2, 6)
    expected = decoder(ids)
    decoder.save(tmp_path)
    loaded = upraise.load(tmp_path)
    assert (loaded.length, loaded.max_length, loaded.report) == (0, LENGTH, decoder.report)
    assert (loaded(ids.numpy()) == expected.numpy()).all()
    loaded.reset()
    assert loaded(ids).equal(expected)
    options = dict(padded_batch(), max_new_tokens=8, num_beams=2)
    assert pickle.loads(pickle.dumps(loaded)).generate(**options).equal(llama.generate(**options))


def test_a_copy_goes_on_in_its_own_cache(decoder):
    ids, token = random_ids(1, 6), random_ids(1, 1)
    decoder(ids)
    copies = copy.deepcopy(decoder), pickle.loads(pickle.dumps(decoder))
    expected = decoder(token)
    decoder.reset()
    decoder(ids.flip(1))
    assert all(each(token).equal(expected) for each in copies)


def test_the_command_deploys_a_pretrained_folder(llama, tmp_path, monkeypatch):
    llama.save_pretrained(tmp_path / "llama")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", f"upraise compile llama --max-length {LENGTH} -o out".split())
    runpy.run_module("upraise", run_name="__main__")
    expected = llama.generate(torch.tensor([[5]]), max_new_tokens=4)[0, 1:].tolist()
    assert list(map(int, next_tokens(tmp_path / "out", 4, [5]).stdout.split())) == expected
    assert (
        upraise.load("out").generate(torch.tensor([[5]]), max_new_tokens=4)[0, 1:].tolist()
        == expected
    )
    os.truncate("llama/model.safetensors", 100)
    with pytest.raises(SystemExit, match="error: llama: Error while deserializing"):
        runpy.run_module("upraise", run_name="__main__")


def test_torch_compile_gets_the_same_kernels_with_a_static_cache():
    model, ids = causal_model("llama"), random_ids(1, 7)
    options = {"max_new_tokens": 9, "cache_implementation": "static"}
    expected = model.generate(ids, **options)
    for freeze in (False, True):
        torch.compiler.reset()
        own, reports = copy.deepcopy(model), []
        given = {"strict": True, "freeze": freeze, "on_report": reports.append}
        own.forward = torch.compile(own.forward, backend="upraise", options=given)
        assert own.generate(ids, **options).equal(expected)
        for report in reports:
            kernels = [step.kernel for step in report.steps]
            assert (kernels.count("attention"), kernels.count("scatter")) == (2, 4)
        assert len(reports) == 2
        assert "copy" not in kernels
        assert ("dots" in kernels, "tile" in kernels) == (not freeze, freeze)


def test_the_page_on_decoding_runs(tmp_path, monkeypatch, capsys):
    page, names = (ROOT / "docs/decoding.md").read_text(), {}
    monkeypatch.chdir(tmp_path)
    try:
        transformers.AutoConfig.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    except OSError:
        pytest.skip("the Hugging Face hub is out of reach")
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert "Paris" in capsys.readouterr().out
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    commands = re.search(r"```sh\ncc (.*?)```", page, re.DOTALL)[1]
    printed = subprocess.run(
        f"set -e; clang-22 {commands}", shell=True, check=True, capture_output=True, text=True
    )
    assert "Paris" in names["tokenizer"].decode(list(map(int, printed.stdout.split())))
