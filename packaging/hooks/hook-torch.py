"""Replaces PyInstaller's own hook, which takes all of PyTorch: its compilers, tests, test programs and source."""

import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, get_package_paths

binaries = collect_dynamic_libs("torch", search_patterns=["*.dll", "libtorch_global_deps.so"])
datas = collect_data_files("torch", includes=["bin/torch_shm_manager"])
hiddenimports = collect_submodules("torch._native")
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]

_READS_OWN_SOURCE = re.compile(rb"install_config_module\(|\b_overload(_method)?\b|@torch\.jit\.")
_site, _package = get_package_paths("torch")
module_collection_mode = {
    ".".join(file.relative_to(_site).with_suffix("").parts).removesuffix(".__init__"): (
        "pyz+py" if _READS_OWN_SOURCE.search(file.read_bytes()) else "pyz"
    )
    for file in Path(_package).rglob("*.py")
}
