# The tools that tests and benchmarks run with. `tests/setup` installs them.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - binaryen=121
  - trunk=0.21
  - wasm-pack=0.14
  - geckodriver=0.37
  - nodejs=24
  - python=3.12
  - pip
