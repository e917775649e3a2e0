"""`python -m batchsig`."""

from batchsig._cli import main

if __name__ == "__main__":
    main()
