"""`python -m rosenblatt`, for when pip's folder of scripts is not on the PATH."""

from _rosenblatt_command import main

if __name__ == "__main__":
    main()
