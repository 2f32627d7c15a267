# micromamba create -f environment.yml, then activate it and run bayes-course.
name: bayes-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - cattrs
  - chardet>=7.9,<8
  - click>=8.5
  - cloudpickle
  - comm>=0.2,<0.3
  - dateparser
  - filelock>=4.7
  - ipython>=9.19,<10
  - ipywidgets>=8.1,<8.2
  - jinja2
  - jupyterlab>=4.7,<5
  - jupyterlab_widgets>=3.0.17,<3.1
  - markdown-it-py
  - matplotlib-base>=3.11
  - mdit-py-plugins
  - nbgrader>=0.9.6,<0.10
  - nh3
  - numpy
  - openpyxl
  - pandas
  - parso
  - psutil
  - pytest
  - python-dateutil
  - python-tzdata
  - pyyaml
  - rapidfuzz
  - requests
  - scikit-learn
  - scipy
  - sqlalchemy>=2.1,<3
  - traitlets>=5.16,<6
  - pip
  # This package, with the sandbox's bindings and the test tools.
  - pip:
      - --editable .[dev]
