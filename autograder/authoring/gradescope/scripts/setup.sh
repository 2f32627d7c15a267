#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=/autograder/source
prefix=/opt/bayes-course
umask 022  # student code runs as another user, who must be able to read the libraries

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-pip

# Ubuntu's own Python is too old.
installer=$(mktemp -d)
python3 -m pip install --no-cache-dir --only-binary :all: --target "$installer" 'py-rattler>=0.30,<0.31'
PYTHONPATH=$installer python3 "$source/install_python.py" '{python}' "$prefix" "$installer/cache"
rm -r "$installer"

python=$prefix/bin/python
"$python" -m pip install --no-cache-dir --root-user-action ignore --requirement "$source/requirements.txt"
libraries=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$source/bayeslab" "$source/autograder" "$libraries"
chmod -R o+rX "$libraries/bayeslab"
chmod o= "$libraries/autograder"

# Each submission starts from this image, so what is cached now is never made again.
"$python" -m compileall -q -j 0 -x '/tests?/' "$prefix/lib/python{python}" || true
MPLCONFIGDIR=$prefix/matplotlib "$python" -c 'import matplotlib.pyplot'

# A broken installation stops the build, before any student meets it.
bash "$source/run_autograder" --check
