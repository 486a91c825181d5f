"""Architectures that people write themselves, with torch.nn."""

import itertools
import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from zoo.architecture import Architecture, Inputs, images, with_statistics

_ITEMS, _TABLES = 20000, 6


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, times: int) -> None:
        super().__init__()
        self.first, self.second = (
            nn.Sequential(nn.GroupNorm(8, each), nn.SiLU(), nn.Conv2d(each, outputs, 3, padding=1))
            for each in (inputs, outputs)
        )
        self.time = nn.Linear(times, outputs)
        self.skip = nn.Conv2d(inputs, outputs, 1) if inputs != outputs else nn.Identity()

    def forward(self, x: Tensor, time: Tensor) -> Any:
        return self.second(self.first(x) + self.time(time)[..., None, None]) + self.skip(x)


class _Denoiser(nn.Module):
    """A diffusion U-Net of two levels, with attention at the lower."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        wide = 2 * width
        self.periods = nn.Buffer(torch.logspace(0, 4, width // 2))
        self.time = nn.Sequential(nn.Linear(width, wide), nn.SiLU(), nn.Linear(wide, wide))
        self.stem, self.down = nn.Conv2d(4, width, 3, padding=1), nn.Conv2d(width, wide, 3, 2, 1)
        self.upper, self.lower = _Residual(width, width, wide), _Residual(wide, wide, wide)
        self.norm = nn.GroupNorm(8, wide)
        self.attention = nn.MultiheadAttention(wide, 4, batch_first=True)
        self.merge, self.head = _Residual(width + wide, width, wide), nn.Conv2d(width, 4, 1)

    def forward(self, x: Tensor, step: Tensor) -> Any:
        angles = step[:, None] / self.periods
        time = self.time(torch.cat([angles.sin(), angles.cos()], 1))
        skip = self.upper(self.stem(x), time)
        x = self.lower(self.down(skip), time)
        pixels = self.norm(x).flatten(2).mT
        x = x + self.attention(pixels, pixels, pixels, need_weights=False)[0].mT.view_as(x)
        x = functional.interpolate(x, skip.shape[2:])
        return self.head(self.merge(torch.cat([x, skip], 1), time))


def _convolution(inputs: int, outputs: int, side: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


class _Detector(nn.Module):
    """A pyramid of features, whose heat map's highest peaks are the objects."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            *(_convolution(*pair, stride=2) for pair in itertools.pairwise([3, 16, 32, 64])),
            _convolution(64, 64),
        )
        self.coarse = nn.Sequential(_convolution(64, 128, stride=2), _convolution(128, 64, 1))
        self.pooled, self.merge = _convolution(256, 64, 1), _convolution(128, 64)
        self.heat, self.boxes = nn.Conv2d(64, 20, 1), nn.Conv2d(64, 4, 1)

    def forward(self, image: Tensor) -> Any:
        fine = self.fine(image)
        pools = [self.coarse(fine)]
        for _ in range(3):
            pools.append(functional.max_pool2d(pools[-1], 5, 1, 2))
        coarse = self.pooled(torch.cat(pools, 1))
        x = self.merge(torch.cat([fine, functional.interpolate(coarse, fine.shape[2:])], 1))
        heat, boxes = self.heat(x).sigmoid(), self.boxes(x).flatten(2).exp()
        peaks = heat * (heat == functional.max_pool2d(heat, 3, 1, 1))
        scores, places = peaks.flatten(1).topk(20)
        return scores, boxes.gather(2, (places % boxes.shape[2])[:, None].expand(-1, 4, -1))


class _Warper(nn.Module):
    """Optical flow: features of one frame are sampled where the flow points."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(_convolution(3, 32, stride=2), _convolution(32, 32))
        self.flow, self.refine = nn.Conv2d(64, 2, 3, padding=1), _convolution(64, 32, 1)
        self.grow = nn.ConvTranspose2d(32, 2, 4, 2, 1)

    def forward(self, first: Tensor, second: Tensor) -> Any:
        a, b = self.features(first), self.features(second)
        rows, columns = (torch.arange(n) * 2 / (n - 1) - 1 for n in a.shape[2:])
        grid = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1)
        grid = grid + self.flow(torch.cat([a, b], 1)).permute(0, 2, 3, 1) / 10
        warped = functional.grid_sample(b, grid, align_corners=True)
        return self.grow(self.refine(torch.cat([a, warped], 1)))


def _perceptron(*widths: int) -> nn.Module:
    layers = [each for pair in itertools.pairwise(widths) for each in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


class _Recommender(nn.Module):
    """Bags of embeddings and their dot products, as in DLRM."""

    def __init__(self) -> None:
        super().__init__()
        self.bags = nn.ModuleList(nn.EmbeddingBag(_ITEMS, 64) for _ in range(_TABLES))
        self.pairs = nn.Buffer(torch.tril_indices(_TABLES + 1, _TABLES + 1, -1))
        self.bottom = _perceptron(13, 128, 64)
        self.top = _perceptron(64 + math.comb(_TABLES + 1, 2), 256, 64, 1)

    def forward(self, numbers: Tensor, items: Tensor, offsets: Tensor) -> Any:
        dense = self.bottom(numbers)
        bags = [bag(items[i], offsets[i]) for i, bag in enumerate(self.bags)]
        features = torch.stack([dense, *bags], 1)
        products = (features @ features.mT)[:, self.pairs[0], self.pairs[1]]
        return self.top(torch.cat([dense, products], 1)).sigmoid()


def _users(batch: int) -> Inputs:
    items = torch.randint(_ITEMS, (_TABLES, 20 * batch))
    offsets = torch.randint(20 * batch, (_TABLES, batch)).sort().values
    return torch.randn(batch, 13), items, offsets - offsets[:, :1]


class _GraphNetwork(nn.Module):
    """A graph convolution, and then attention over each node's edges."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(width, width), nn.Linear(width, width)
        self.score, self.head = nn.Linear(width, 2), nn.Linear(width, 7)

    def forward(self, x: Tensor, edges: Tensor) -> Any:
        source, target = edges
        zeros = x.new_zeros(x.shape[0])
        scale = (zeros.index_add(0, target, x.new_ones(target.shape)) + 1).rsqrt()
        x = self.first(x)
        x = x.index_add(0, target, x[source] * (scale[source] * scale[target])[:, None]).relu()
        x = self.second(x)
        sent, received = self.score(x).unbind(1)
        scores = functional.leaky_relu(sent[source] + received[target])
        highest = zeros.scatter_reduce(0, target, scores, "amax", include_self=False)
        powers = (scores - highest[target]).exp()
        messages = x[source] * (powers / zeros.scatter_add(0, target, powers)[target])[:, None]
        x = torch.zeros_like(x).scatter_add(0, target[:, None].expand_as(messages), messages)
        return self.head(functional.elu(x)).log_softmax(1)


def _graph(nodes: int, edges: int) -> Inputs:
    return torch.randn(nodes, 64), torch.randint(nodes, (2, edges))


class _Tagger(nn.Module):
    def __init__(self, layers: nn.RNNBase) -> None:
        super().__init__()
        self.embedding, self.layers = nn.Embedding(_ITEMS, layers.input_size), layers
        self.head = nn.Linear(layers.hidden_size * (1 + layers.bidirectional), 32)

    def forward(self, ids: Tensor) -> Any:
        return self.head(self.layers(self.embedding(ids))[0]).log_softmax(-1)


def _sentences(batch: int, length: int) -> Inputs:
    return (torch.randint(_ITEMS, (batch, length)),)


def _frames(height: int, width: int) -> Inputs:
    return images(1, height, width) + images(1, height, width)


ARCHITECTURES = {
    "diffusion": Architecture(
        _Denoiser, lambda h, w: (torch.randn(1, 4, h, w), torch.rand(1) * 100), (32, 32), (24, 40)
    ),
    "detector": Architecture(
        lambda: with_statistics(_Detector(), *images(2, 320, 320)),
        images,
        (1, 320, 320),
        (1, 256, 416),
    ),
    "optical_flow": Architecture(
        lambda: with_statistics(_Warper(), *_frames(128, 160)), _frames, (128, 160), (96, 120)
    ),
    "recommender": Architecture(_Recommender, _users, [256], [37]),
    "graph": Architecture(_GraphNetwork, _graph, (3000, 24000), (500, 1777)),
    "lstm": Architecture(
        lambda: _Tagger(nn.LSTM(128, 256, 2, batch_first=True)), _sentences, (1, 60), (1, 23)
    ),
    "gru": Architecture(
        lambda: _Tagger(nn.GRU(128, 128, batch_first=True, bidirectional=True)),
        _sentences,
        (16, 40),
        (5, 17),
    ),
}
