"""The script that PyInstaller freezes as the `eduamvm` command."""

from eduamvm_gui.launch import command_line

if __name__ == "__main__":
    command_line()
