name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  # Lint, types, tests, notebooks, the browser and clean installations, on each Python.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", other: "3.14" }
          - { python: "3.14", other: "3.11" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        id: other
        with:
          python-version: ${{ matrix.other }}
          update-environment: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      # Without them, the tests of confinement as root would be skipped.
      - name: Allow user namespaces
        run: |
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          unshare --user --map-root-user true
      - run: .ci/run
        env:
          KMEANS_OTHER_PYTHON: ${{ steps.other.outputs.python-path }}

  student:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest, ubuntu-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint requirements.txt pytest websocket-client
      - run: python -m pytest -m slow tests/slow/test_student_side.py

  # Builds the image and runs the commands of docs/container.md. Apple silicon is Arm64.
  container:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: make test-container
