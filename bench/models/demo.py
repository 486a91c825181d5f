"""Compiles two real models and compares them with eager PyTorch, and then generates some text."""

import logging
import statistics
import sys
import time
from collections.abc import Callable, Sequence

import torch
import transformers

import upraise
from models.zoo import MINILM, RESNET18, TOLERANCE, Model, load

ROUNDS = 30
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "In a few sentences, what does a compiler do?"


def say(text: str) -> None:
    print(text, flush=True)


def median_milliseconds(calls: Sequence[Callable[[], object]]) -> list[float]:
    """Takes turns, so that a busy spell of the machine hits all calls alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, seen in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            seen.append(time.perf_counter() - start)
    return [statistics.median(seen) * 1e3 for seen in times]


def listing(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} x{count}" for name, count in sorted(counts.items())) or "nothing"


def show(model: Model) -> bool:
    say(f"\n{model.name}")
    torch.manual_seed(0)
    say("  loading the pretrained weights (up to a minute if the hub does not answer) ...")
    module, inputs = load(model), model.make_inputs()
    say("  exporting and compiling ...")
    start = time.perf_counter()
    compiled = upraise.compile(module, inputs)
    report = compiled.report
    say(f"  compiled  in {time.perf_counter() - start:.1f} s, to {report.calls} kernel calls")
    say(f"  raised    {listing(report.raised)}")
    say(f"  giving    {listing(report.named_ops)}")

    with torch.inference_mode():
        expected = module(*inputs)
        error = float((compiled(*inputs) - expected).abs().max() / expected.abs().max())
        say(f"  error     {error:.1e} (largest error over largest output of eager)")
        ours, eager = median_milliseconds([lambda: compiled(*inputs), lambda: module(*inputs)])
    say(f"  latency   upraise {ours:.1f} ms, eager {eager:.1f} ms: {eager / ours:.2f}x")
    return error <= TOLERANCE


def chat() -> None:
    say(f"\n{CHAT_MODEL}\n  loading the pretrained weights ...")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(CHAT_MODEL)
        model = transformers.AutoModelForCausalLM.from_pretrained(CHAT_MODEL)
    except OSError:
        return say("  the model hub is out of reach, and random weights have nothing to say")
    say("  compiling ...")
    start = time.perf_counter()
    decoder = upraise.compile_decoder(model, max_length=512)
    say(f"  compiled  in {time.perf_counter() - start:.1f} s\n\n> {QUESTION}")
    prompt = tokenizer.apply_chat_template(
        [{"role": "user", "content": QUESTION}], add_generation_prompt=True, return_tensors="pt"
    )
    streamer = transformers.TextStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True)
    start = time.perf_counter()
    tokens = decoder.generate(**prompt, max_new_tokens=200, streamer=streamer)
    seconds, count = time.perf_counter() - start, tokens.shape[1] - prompt["input_ids"].shape[1]
    say(f"\n  {count} tokens on one thread, at {count / seconds:.0f} tokens a second")


def main() -> None:
    torch.set_num_threads(1)
    logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)
    agreed = [show(model) for model in (RESNET18, MINILM)]
    if not all(agreed):
        sys.exit(f"error: a model differs from eager by more than {TOLERANCE}")
    chat()


if __name__ == "__main__":
    main()
