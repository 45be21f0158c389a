"""The names that patterns go by. Instructors' edits are stored under these keys."""

from enum import Enum


class Skill(Enum):
    VARIABLES = "Storing values in variables"
    ARITHMETIC = "Arithmetic expression"
    QUOTIENT = "Whole-number division and remainder"
    MATH = "Math functions"
    RANDOM = "Random numbers"
    CONVERSION = "Converting between types"
    INPUT = "Reading input"
    OUTPUT = "Printing results"
    SWAP = "Swapping two values"
    UPDATE = "Updating a variable"

    UNPACKING = "Unpacking values"
    BITS = "Bit operations"
    POINTERS = "Following and passing pointers"
    ALLOCATION = "Allocating and freeing memory"

    COMPARISON = "Comparing values"
    DIVISIBILITY = "Divisibility test"
    RANGE_CHECK = "Checking that a value is in range"
    LOGIC = "Combining conditions"
    MEMBERSHIP = "Membership test"
    GUARD = "Acting only if a condition holds"
    EITHER_OR = "Choosing between two branches"
    CHAIN = "Chain of alternatives"
    NESTED_DECISION = "Nested decisions"

    COUNTED_LOOP = "Loop over a range of numbers"
    INDEX_LOOP = "Loop over positions"
    EACH_LOOP = "Loop over elements"
    NESTED_LOOP = "Nested loops"
    WHILE_LOOP = "Loop while a condition holds"
    SENTINEL_LOOP = "Loop until a sentinel"
    VALIDATION_LOOP = "Asking until the input is valid"
    EARLY_EXIT = "Leaving a loop early"
    FILTER = "Selecting items in a loop"
    TOTAL = "Running total in a loop"
    PRODUCT = "Running product in a loop"
    COUNT = "Counting matches in a loop"
    STEP = "Stepping a counter"
    SHRINK = "Dividing a number down in a loop"
    BEST = "Best so far"
    FLAG = "Flag set in a loop"
    PREVIOUS = "Remembering the previous value"

    BUILD_TEXT = "Building a string in a loop"
    JOIN_TEXT = "Joining and formatting text"
    TEXT_METHODS = "String methods"
    SPLIT = "Splitting text into parts"
    SLICE = "Taking a slice"
    NEW_LIST = "Creating a list"
    GROW_LIST = "Adding to a list"
    LIST_METHODS = "Searching, sorting and removing"
    AGGREGATE = "Length, sum, minimum and maximum"
    INDEXING = "Reading an element by position"
    ELEMENT_WRITE = "Changing an element"
    GRID = "Rows and columns of a grid"
    COMPREHENSION = "Comprehension"
    DICTIONARY = "Dictionary lookup and update"
    TALLY = "Tallying by key"

    FUNCTION = "Defining a function"
    CALL = "Calling a function"
    RETURN = "Returning a result"
    RECURSION = "Recursion"
    CLASS = "Defining a class and its methods"
    FIELDS = "Keeping state in an object"
    OBJECTS = "Creating and using objects"
    INHERITANCE = "Inheritance"
    EXCEPTIONS = "Raising and handling errors"
    FILES = "Reading and writing files"
    STACK = "Pushing and popping a stack"
    QUEUE = "Serving a queue in order"
    HEAP = "Keeping a heap"
    LIST_WALK = "Walking a linked list"
    RELINK = "Relinking nodes"
    TREE_RECURSION = "Recursing over a tree"
    GRAPH_SEARCH = "Searching a graph"
    BINARY_SEARCH = "Binary search"
    TWO_POINTERS = "Two positions that close in"
    ORDERING = "Comparing and moving elements into order"
    PARTITION = "Partitioning around a pivot"
    MERGE = "Merging sorted sequences"
    DIVIDE_AND_CONQUER = "Divide and conquer"
    MEMOISATION = "Remembering a function's results"
    TABLE = "Filling a table of subproblems"
    BACKTRACKING = "Backtracking"
    SORT_KEY = "Sorting by a key"
    GENERATOR = "Yielding values one at a time"

    LIBRARY = "Calling code from elsewhere"
    OTHER = "Small shared pieces"


NAMED_SKILLS = frozenset(skill.name for skill in Skill if skill is not Skill.OTHER)


# Nearly any program shows these, so they say little of why two belong together.
CATCH_ALLS = frozenset(
    "VARIABLES ARITHMETIC CONVERSION OUTPUT UPDATE COMPARISON STEP INDEXING FUNCTION CALL RETURN "
    "OBJECTS LIBRARY".split()
)


# The means by which a program does something else, more often than its point.
MECHANICS = frozenset(
    "INPUT LOGIC GUARD EITHER_OR FILTER COUNTED_LOOP INDEX_LOOP EACH_LOOP WHILE_LOOP NEW_LIST "
    "JOIN_TEXT AGGREGATE EXCEPTIONS CLASS".split()
)
_LOOPS = ("COUNTED_LOOP", "INDEX_LOOP", "EACH_LOOP", "WHILE_LOOP")
_DECISIONS = ("GUARD", "EITHER_OR", "FILTER")
# A node goes by its most telling KC alone. Code that shows a key here may well show these too.
PARTS = {
    **dict.fromkeys(("NESTED_LOOP", "SENTINEL_LOOP", "VALIDATION_LOOP"), _LOOPS),
    **dict.fromkeys(("NESTED_DECISION", "EITHER_OR", "FILTER", "BEST"), _DECISIONS),
    # An `if` alone in an `else` is read as a chain, and is how many books show nesting.
    "CHAIN": (*_DECISIONS, "NESTED_DECISION"),
    "INDEX_LOOP": ("COUNTED_LOOP",),
    "GRID": ("ELEMENT_WRITE", "NEW_LIST"),
    "TALLY": ("ELEMENT_WRITE", "DICTIONARY"),
    "RANGE_CHECK": ("LOGIC",),
    "BUILD_TEXT": ("JOIN_TEXT",),
}
# A program that shows one of these is most likely about it.
ALGORITHMS = frozenset(
    "STACK QUEUE HEAP LIST_WALK RELINK TREE_RECURSION GRAPH_SEARCH BINARY_SEARCH TWO_POINTERS "
    "ORDERING PARTITION MERGE DIVIDE_AND_CONQUER MEMOISATION TABLE BACKTRACKING SORT_KEY "
    "GENERATOR RECURSION TALLY BEST".split()
)


# Constructs and algorithms that have to be taught. The other KCs, such as a flag or a swap, a
# student can put together from these, and a challenge may well be where the course brings them in.
PREREQUISITES = (ALGORITHMS - {"TALLY", "BEST"}) | frozenset(
    "COUNTED_LOOP INDEX_LOOP EACH_LOOP WHILE_LOOP SLICE GRID DICTIONARY COMPREHENSION BITS CLASS "
    "FIELDS INHERITANCE EXCEPTIONS FILES POINTERS ALLOCATION".split()
)


class Evidence(Enum):
    """What else may add to a score."""

    NAMES = "Names in the code"
    WORDING = "Wording"
    TOPIC = "Topic, given or likely"


# A vector names the group of each of its dimensions by its place in this list.
GROUPS = [group.name for group in (*Skill, *Evidence)]
