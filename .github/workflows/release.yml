name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  image:
    name: The image, its manifest and the signed update
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: | # Each Python compiles the libraries for one release of Raspberry Pi OS.
            3.11
            3.13
      - run: sudo apt-get update && sudo apt-get install --yes fdisk mtools signify-openbsd xz-utils
      - name: Fetch Raspberry Pi OS Lite
        env:
          BASE_URL: ${{ vars.BASE_URL }}
          BASE_SHA256: ${{ vars.BASE_SHA256 }}
        run: |
          curl --fail --location --output base.img.xz "${BASE_URL:?docs/image.md says how to set this variable}"
          echo "$BASE_SHA256  base.img.xz" | sha256sum --check
      - name: Build
        env:
          SECRET_KEY: ${{ secrets.UPDATE_SECRET_KEY }}
          PUBLIC_KEY: ${{ vars.UPDATE_PUBLIC_KEY }}
        run: |
          echo "${SECRET_KEY:?docs/image.md says how to set this secret}" | install -m 600 /dev/stdin "$RUNNER_TEMP/update.sec"
          echo "${PUBLIC_KEY:?docs/image.md says how to set this variable}" > "$RUNNER_TEMP/update.pub"
          make image BASE=base.img.xz KEY="$RUNNER_TEMP/update.sec" \
            URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: Publish a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/shutbox-*
