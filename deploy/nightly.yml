# Runs the service on GitHub and publishes the site to Pages. Copy it to .github/workflows/,
# under this name.
# Between nights the home is kept, encrypted, as a file of the release named `state`.
name: nightly

on:
  # GitHub can start these ten hours late, so the first is as early as the games allow.
  schedule:
    - cron: "43 7 * * *" # UTC: after the last West Coast game, summer and winter
    - cron: "43 11 * * *" # a second pull, then the email
  workflow_dispatch:
    inputs:
      backfill:
        description: Past seasons to pull first, like 2024-25 2025-26
        type: string

concurrency: nightly

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  rate:
    runs-on: ubuntu-latest
    timeout-minutes: 360
    permissions:
      actions: write
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    env:
      RATINGS_HOME: ratings-home
      RATINGS_SITE__URL: ${{ vars.SITE_URL }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: pip install --constraint constraints.txt .

      # Any error stops the night here, so that an empty home never replaces the saved one.
      - name: Restore the home
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
          PASSPHRASE: ${{ secrets.STATE_PASSPHRASE }}
          SETTINGS: ${{ secrets.SETTINGS }}
        run: |
          : "${PASSPHRASE:?Set the secret STATE_PASSPHRASE to a long random text}"
          mkdir -p "$RATINGS_HOME"
          tags=$(gh release list --limit 1000 --json tagName --jq '.[].tagName')
          if ! grep -qx state <<<"$tags"; then
            gh release create state --prerelease --title State --notes "The encrypted home."
          fi
          newest=$(gh release view state --json assets \
            --jq '[.assets[] | select(.state == "uploaded") | .name] | max // ""')
          if [ -n "$newest" ]; then
            gh release download state --pattern "$newest" --output - |
              gpg --batch --quiet --passphrase-fd 3 --decrypt 3<<<"$PASSPHRASE" |
              tar -xz -C "$RATINGS_HOME"
          fi
          printf '%s\n' "$SETTINGS" >"$RATINGS_HOME/ratings.toml"

      # Each job runs even if the one before it failed. Any failure fails the workflow.
      - name: Backfill
        if: ${{ inputs.backfill }}
        timeout-minutes: 240 # leaves time to save what came; the same input resumes it
        env:
          SEASONS: ${{ inputs.backfill }}
        run: |
          read -ra seasons <<<"$SEASONS"
          ratings backfill -- "${seasons[@]}"
      - name: Tune on Mondays
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        timeout-minutes: 15
        env:
          RATINGS_EMAIL__PASSWORD: ${{ secrets.EMAIL_PASSWORD }}
        run: if [ "$(date +%u)" = 1 ]; then ratings tune; fi
      - name: Pull, rate and render
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        env:
          RATINGS_EMAIL__PASSWORD: ${{ secrets.EMAIL_PASSWORD }}
        timeout-minutes: 75
        run: ratings run
      - name: Email
        if: >-
          ${{ !cancelled() && steps.restore.outcome == 'success'
          && github.event.schedule != '43 7 * * *' }}
        env:
          RATINGS_EMAIL__PASSWORD: ${{ secrets.EMAIL_PASSWORD }}
        timeout-minutes: 15
        run: ratings email

      # An old file goes only once a new one is up. Those that stay are a week of backups.
      # ratings.duckdb is not saved, so it is there only if a job found the database whole today.
      - name: Save the home
        id: save
        if: ${{ always() && steps.restore.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PASSPHRASE: ${{ secrets.STATE_PASSPHRASE }}
        run: |
          test -f "$RATINGS_HOME/ratings.duckdb"
          file="$RUNNER_TEMP/home-$(date -u +%Y%m%dT%H%M%S).tar.gz.gpg"
          tar -cz -C "$RATINGS_HOME" --exclude ./ratings.toml --exclude ./ratings.duckdb \
            --exclude ./.replaced --exclude ./outbox --exclude ./private/backups . |
            gpg --batch --passphrase-fd 3 --symmetric --compress-algo none --output "$file" \
              3<<<"$PASSPHRASE"
          gh release upload state "$file"
          gh release view state --json assets --jq '[.assets[].name] | sort | .[:-14][]' |
            xargs -r -n 1 gh release delete-asset --yes state

      - name: Pack the site
        id: site
        if: >-
          ${{ !cancelled() && steps.save.outcome == 'success'
          && hashFiles('ratings-home/.sites/*/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: ratings-home/site/
      - name: Publish the site
        id: pages
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        uses: actions/deploy-pages@v5

      # GitHub turns a schedule off after 60 days without activity in the repository.
      - name: Stay scheduled
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow enable nightly.yml

      - name: Fail if readers lack anything
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        run: ratings status
