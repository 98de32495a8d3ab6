"""The user's search defaults, read only from their personal config and never a repository's."""

import os
import re
from typing import NamedTuple

from kmgen.workspace import personal
from kmgen.workspace.project import config_in


class Preferences(NamedTuple):
    semantic: bool = False
    all_graphs: bool = False
    model: str = ""
    """An absolute folder, a name on the hub, or empty for the default."""


def load_preferences() -> Preferences:
    folder = personal.find_folder()
    if folder is None:
        return Preferences()
    config = config_in(folder)
    model = config.recall_model
    as_folder = os.path.join(folder, os.path.expanduser(model))
    if model and (os.path.isdir(as_folder) or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", model)):
        model = as_folder
    return Preferences(config.recall_semantic, config.recall_all, model)
