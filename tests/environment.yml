# The tools that tests and benchmarks run with. `tests/setup` installs them.
channels:
  - conda-forge
dependencies:
  - binaryen=121
  - trunk=0.21
  - wasm-pack=0.14
  - geckodriver=0.37
  - nodejs=26
  - python=3.12
  - pip
