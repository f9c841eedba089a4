"""Checks a matrix product, a softmax and a training step of tinygrad's against numpy, with no GPU and no LLVM.

python tinygrad_on_emulator.py [GPU]
"""

import sys

import numpy as np
from numpy.typing import NDArray
from tinygrad import Context, Tensor
from tinygrad.nn.optim import SGD

import wavesel.tinygrad

Array = NDArray[np.floating]
RATE = 0.1


def compare(what: str, found: Tensor, expected: Array) -> None:
    np.testing.assert_allclose(found.numpy(), expected, rtol=1e-4, atol=1e-5)
    print(f"ok  {what}")


def softmax(x: Array) -> Array:
    powers: Array = np.exp(x - x.max(axis=-1, keepdims=True))
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def train(x: Array, y: Array, first: Array, second: Array) -> None:
    """One step of gradient descent on two layers."""
    weights = [Tensor(first), Tensor(second)]
    optimizer = SGD(weights, lr=RATE)
    with Context(TRAINING=1):
        loss = ((Tensor(x) @ weights[0]).relu() @ weights[1] - Tensor(y)).square().mean()
        loss.backward()
        optimizer.step()

    hidden = np.maximum(x @ first, 0)
    slope = 2 * (hidden @ second - y) / y.size
    compare("training, first layer", weights[0], first - RATE * x.T @ (slope @ second.T * (hidden > 0)))
    compare("training, second layer", weights[1], second - RATE * hidden.T @ slope)


def main() -> None:
    wavesel.tinygrad.emulate(*sys.argv[1:])
    generator = np.random.default_rng(1)

    def random(*shape: int) -> Array:
        return generator.standard_normal(shape, dtype=np.float32)

    a, b = random(32, 24), random(24, 16)
    compare("matmul", Tensor(a) @ Tensor(b), a @ b)
    compare("softmax", Tensor(a).softmax(), softmax(a))
    train(random(8, 6), random(8, 4), random(6, 16), random(16, 4))


if __name__ == "__main__":
    main()
