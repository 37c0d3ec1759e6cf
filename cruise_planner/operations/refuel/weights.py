"""A trained network as a NumPy .npz file of plain arrays. Nothing in it is ever run."""

import zipfile
import zlib
from pathlib import Path

import numpy as np
import torch

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.operations.refuel import limits
from cruise_planner.operations.refuel.q_network import QNetwork
from cruise_planner.operations.refuel.settings import BODIES

FORMAT_VERSION = 1


def save_weights(network: QNetwork, path: Path) -> None:
    arrays = {name: values.numpy() for name, values in network.state_dict().items()}
    arrays |= {"format_version": np.array(FORMAT_VERSION), "body_name": np.array(network.body_name)}
    with zipfile.ZipFile(path, "w") as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, values, allow_pickle=False)


def load_weights(path: Path) -> QNetwork:
    if not path.exists():
        raise InputError(tr("{file} does not exist. Check the path.").format(file=path), setting="weights")
    try:
        arrays = _read_arrays(path)
        version = arrays.pop("format_version").item()
        if version != FORMAT_VERSION:
            message = tr("{file} has format version {version}. Train the learner again.")
            raise InputError(message.format(file=path, version=version), setting="weights")
        network = QNetwork(BODIES[BODIES.index(arrays.pop("body_name").item())])
        network.load_state_dict({name: torch.tensor(np.asarray_chkfinite(a)) for name, a in arrays.items()})
    except (
        *(OSError, EOFError, zipfile.BadZipFile, zlib.error),
        *(KeyError, MemoryError, RuntimeError, TypeError, ValueError),
    ) as error:
        message = tr("{file} is damaged or holds no weights for refuelling. Train the learner again.")
        raise InputError(message.format(file=path), setting="weights") from error
    return network


def _read_arrays(path: Path) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_WEIGHTS_BYTES:
            raise ValueError
    with np.load(path, allow_pickle=False) as file:
        return {name: np.asarray(values) for name, values in file.items()}
