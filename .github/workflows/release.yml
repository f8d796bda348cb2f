name: Release

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: release

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  # With changesets waiting, this opens or updates the pull request that versions them. Merging that publishes.
  release:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      pull-requests: write
      # npm takes this job's identity in place of a token. It knows the workflow by this file's name.
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          # The changelog names the commit that added each changeset.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          # Trusted publishing needs npm 11.5.1, which no earlier Node has.
          node-version: 24
      - run: npm ci
      - name: Name this repository in package.json, which npm compares with the job's
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      # v2 needs version 3 of @changesets/cli.
      - uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release:publish
          title: Release the waiting changes
          commit: Release the waiting changes
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
