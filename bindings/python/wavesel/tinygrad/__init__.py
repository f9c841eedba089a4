"""Importing this makes tinygrad compile for its AMD device through wavesel. `emulate` runs it with no GPU."""

import sys
from typing import Any

from tinygrad.device import Device
from tinygrad.helpers import DEV
from tinygrad.runtime.ops_amd import AMDDevice

from . import _device
from ._renderer import WaveselRenderer

__all__ = ["WaveselRenderer", "emulate"]


def emulate(gpu: str = "gfx1100") -> None:
    """Makes wavesel's emulator of this GPU the default device, as `DEV=WAVESEL::gfx1100` does."""
    DEV.value = f"WAVESEL::{gpu}"


def _prefer_wavesel(device: AMDDevice) -> None:
    device.renderers = [WaveselRenderer, *device.renderers]


def _open(device: AMDDevice, *arguments: Any, **keywords: Any) -> None:
    _open_as_tinygrad(device, *arguments, **keywords)
    _prefer_wavesel(device)


_open_as_tinygrad = AMDDevice.__init__
AMDDevice.__init__ = _open  # type: ignore[assignment]
for _name in Device._opened_devices:
    if isinstance(_opened := Device[_name], AMDDevice):
        _prefer_wavesel(_opened)

# tinygrad finds a device by the name of its module.
sys.modules["tinygrad.runtime.ops_wavesel"] = _device
