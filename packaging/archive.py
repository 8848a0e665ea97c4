"""Makes a folder that runs wherever it is moved to, from a build and this system's libraries, and packs it."""

import argparse
import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

SYSTEM = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")
# base/drivers.cc looks for this folder, and for the names of what is put in it below.
BUNDLE = Path("lib/kiln/bundled")
# The machine's own driver is looked up by its name, so this copy takes another.
MESA, OWN_MESA = SYSTEM / "libEGL_mesa.so.0", "libEGL_kiln_mesa.so.0"
SOFTWARE_DRIVER = SYSTEM / "dri/swrast_dri.so"
PROJ_DATABASE = Path("/usr/share/proj/proj.db")
# A machine's GPU driver may need later versions of these, so the machine's come first if it has any.
LAST_RESORTS = "libstdc++.so.6", "libgcc_s.so.1"
# Debian links these into OpenImageIO, libav, LLVM and libxml2, for volumes, cameras, speech, SVG, writing AV1,
# theorems and old encodings. Kiln asks for none of that, and with what they load in turn they would double the archive.
UNUSED = re.compile(r"lib(openvdb|opencv_.*|codec2|rsvg-2|SvtAv1Enc|rav1e|z3|icudata)\.so.*")
STAND_IN = """#include <err.h>
void absent(void) { errx(70, "this archive leaves out %s; install Kiln from its source or its .deb", NAME); }
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(files: list[Path]) -> list[Path]:
    """All that they load, directly or not, but for glibc and what only an unused library loads."""
    glibc = {Path(line).name for line in output_of("dpkg-query", "--listfiles", "libc6").splitlines()}
    paths = {Path(path).name: Path(path) for path in re.findall(r"=> (/\S+)", output_of("ldd", *files))}
    found: set[Path] = set()
    while files:
        names = set(re.findall(r"NEEDED +(\S+)", output_of("objdump", "--private-headers", *files))) - glibc
        new = {paths[name] for name in names} - found
        found |= new
        files = [path for path in new if not UNUSED.fullmatch(path.name)]
    return sorted(found)


def symbols_of(files: list[Path], which: str) -> set[str]:
    return set(output_of("nm", "--dynamic", which, "--just-symbols", *files).split())


def write_stand_in(library: Path, wanted: set[str], target: Path) -> None:
    """Writes a library with those of the original's symbols that others want. Each ends the process if it is called."""
    symbols = sorted(symbols_of([library], "--defined-only") & wanted)
    with tempfile.NamedTemporaryFile("w", suffix=".c") as source:
        print(STAND_IN, file=source, flush=True)
        output_of("cc", "-shared", "-fPIC", "-s", f'-DNAME="{library.name}"', f"-Wl,-soname,{library.name}",
                  *(f"-Wl,--defsym,{symbol}=absent" for symbol in symbols), "-o", target, source.name)


def copy_library(source: Path, target: Path, search_path: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    output_of("patchelf", "--set-rpath", search_path, target)


def bundle_libraries(files: list[Path], bundle: Path) -> list[Path]:
    """Puts what the files load into the bundle, and returns the libraries that were copied."""
    libraries = libraries_of(files)
    used = [library for library in libraries if not UNUSED.fullmatch(library.name)]
    for library in used:
        copy_library(library, bundle / ("last" if library.name in LAST_RESORTS else "") / library.name, "$ORIGIN")
    wanted = symbols_of([*files, *used], "--undefined-only")
    for library in set(libraries) - set(used):
        write_stand_in(library, wanted, bundle / library.name)
    return used


def copy_licences(files: list[Path], folder: Path) -> None:
    """Copies the notice of each package that gave a file, and lists their sources, which the GPL asks for."""
    # Debian 12 lists some of the files in /usr/lib as in /lib.
    patterns = ["*" + str(file.resolve()).removeprefix("/usr") for file in files]
    packages = sorted({line.split(":")[0] for line in output_of("dpkg-query", "--search", *patterns).splitlines()})
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / package)
    sources = output_of("dpkg-query", "--show", "--showformat=${Package}: ${source:Package} ${source:Version}\n",
                        *packages)
    (folder / "SOURCES").write_text("Each Debian package, and its source at https://snapshot.debian.org\n\n" + sources)


def stage(build: Path, root: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", root, "--strip")
    # The units name /usr/bin.
    shutil.rmtree(root / "lib/systemd")
    bundle, modules, programs = root / BUNDLE, sorted(root.glob("lib/kiln/*.so")), sorted(root.glob("bin/*"))
    libraries = bundle_libraries([*programs, *modules, MESA, SOFTWARE_DRIVER], bundle)
    copy_library(MESA, bundle / OWN_MESA, "$ORIGIN")
    copy_library(SOFTWARE_DRIVER, bundle / "dri" / SOFTWARE_DRIVER.name, "$ORIGIN/..")
    (bundle / "mesa.json").write_text(json.dumps({"file_format_version": "1.0.0", "ICD": {"library_path": OWN_MESA}}))
    shutil.copy(PROJ_DATABASE, bundle)
    output_of("patchelf", "--set-rpath", "$ORIGIN/bundled", *modules)
    search_path = f"$ORIGIN/../{BUNDLE}:{SYSTEM}:/usr/lib64:$ORIGIN/../{BUNDLE}/last"
    output_of("patchelf", "--set-rpath", search_path, *programs)
    copy_licences([*libraries, MESA, SOFTWARE_DRIVER, PROJ_DATABASE], root / "share/doc/kiln/licences")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("out", type=Path, help="The folder that gets kiln/ and its archive")
    parser.add_argument("--no-archive", action="store_true", help="Only make the folder")
    arguments = parser.parse_args()
    root = arguments.out.resolve() / "kiln"
    shutil.rmtree(root, ignore_errors=True)
    stage(arguments.build, root)
    if arguments.no_archive:
        return
    version = output_of(root / "bin/kiln", "--version").split()[1]
    archive = arguments.out / f"kiln-{version}-{sysconfig.get_platform()}.tar.gz"
    # A bare system has gzip, and neither xz nor zstd.
    output_of("tar", "-czf", archive, "--owner=0", "--group=0", "--sort=name", "-C", root.parent, "kiln")
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
