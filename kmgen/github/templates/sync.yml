name: Knowledge upkeep

on:
  push:
    branches: [BRANCH]

permissions: {}

jobs:
