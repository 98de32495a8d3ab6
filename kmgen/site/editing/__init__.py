"""`kmgen serve --edit`: the editor in the browser. Nothing here is part of a built site."""
