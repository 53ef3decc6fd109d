"""Opens the window: python main.py [FILE]"""

from eduamvm_gui.launch import window

if __name__ == "__main__":
    window()
