name: kmgen
description: Check decision records and lessons, comment on pull requests, and build the site.
branding:
  icon: book-open
  color: blue

inputs:
  task:
    description: >-
      `check` the notes and brief the pull request; `build` the site into site/; or `sync`,
      which commits rebuilt blocks to the default branch.
    default: check
  sarif:
    description: A file to which `check` also writes its findings, as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false

    # -I keeps the repository's own files, which a pull request controls, off Python's path.
    - id: install
      name: Install kmgen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/kmgen"
        python="$RUNNER_TEMP/kmgen/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/kmgen/Scripts/python.exe"; fi
        install() {
          "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
            --constraint "$SOURCE/requirements-dev.txt" "$1"
        }
        install "$SOURCE"
        extras=$("$python" -I -X utf8 -m kmgen.github.extras | tr -d '\r')
        if [ -n "$extras" ]; then install "${SOURCE}[$extras]"; fi
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Run kmgen
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        KMGEN_TASK: ${{ inputs.task }}
        KMGEN_SARIF: ${{ inputs.sarif }}
        KMGEN_TOKEN: ${{ github.token }}
      run: '"$PYTHON" -I -X utf8 -m kmgen.github'
