from pkgutil import iter_modules

from citeproof_cli import commands, main


def test_every_module_of_commands_is_listed():
    listed = {module.__name__.rpartition(".")[2] for module in main.COMMANDS}
    assert listed == {module.name for module in iter_modules(commands.__path__)}
