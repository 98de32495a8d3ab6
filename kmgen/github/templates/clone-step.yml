      # The Action must lie in the workspace. Under .git, it is no part of the change.
      - name: Get kmgen
        shell: bash
        env:
          SOURCE: URL
          COMMIT: REF
        run: |
          rm -rf .git/kmgen-action
          git clone --quiet "$SOURCE" .git/kmgen-action
          git -C .git/kmgen-action checkout --quiet "$COMMIT" --
      - uses: ./.git/kmgen-action
