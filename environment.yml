# micromamba create -f environment.yml, then activate it and run bayes-course.
name: bayes-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  # JupyterLab, ipywidgets, matplotlib, nbgrader, pytest and the rest of pyproject.toml, as tested.
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
