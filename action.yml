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
        KMGEN_TASK: ${{ inputs.task }}
      run: |
        # pip starts Python without -I.
        unset PYTHONPATH PYTHONHOME
        # setup-python's build finds its library by itself only at the hosted runners' path.
        if [ "$RUNNER_OS" = Linux ]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        venv="$RUNNER_TEMP/kmgen"
        "$PYTHON" -I -m venv --clear --without-pip "$venv"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        install() {
          "$PYTHON" -I -m pip --python "$python" install --quiet --disable-pip-version-check \
            --no-compile --no-warn-conflicts --constraint "$SOURCE/requirements-dev.txt" "$@"
        }
        install --no-deps "$SOURCE"
        for list in requirements extras; do
          "$python" -I -X utf8 -m "kmgen.github.$list" > "$venv/$list.txt"
          if [ -s "$venv/$list.txt" ]; then install --requirement "$venv/$list.txt"; fi
        done
        echo "python=$python" >> "$GITHUB_OUTPUT"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - name: Run kmgen
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        KMGEN_TASK: ${{ inputs.task }}
        KMGEN_SARIF: ${{ inputs.sarif }}
        KMGEN_TOKEN: ${{ github.token }}
      run: '"$PYTHON" -I -X utf8 -m kmgen.github'
