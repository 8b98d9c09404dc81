"""Every limit that a user can meet. docs/limits.md lists them, and a test compares the two."""

# Patterns and the engine
MAGNITUDE_BITS = 10_000
MAGNITUDE = 1 << MAGNITUDE_BITS  # coordinates and generations stay below it
MAX_ARRAY_CELLS = 1 << 30
MAX_SOUP_CELLS = 1 << 32
MAX_SYMMETRIC_SOUP_CELLS = 1 << 26  # before they are turned or mirrored
MIN_MEMORY = 1 << 20
MAX_THREADS = 1024

# Rules
MAX_RULE_LENGTH = 2000
MAX_STATES = 256
MAX_RANGE = 500  # of Larger than Life
MAX_GAUSSIAN_RANGE = 50  # as in Golly
MAX_RULE_FILE_BYTES = 1 << 26
MAX_TRANSITIONS = 1 << 20  # of a table, with its bound variables and symmetries expanded
MAX_FILLED_GRID_CELLS = 1 << 26  # of a grid under a rule that turns empty space on

# Files
MAX_FILE_BYTES = 1 << 30  # after decompression
MAX_PROSE_LINES = 100_000  # that are searched for a pattern, before it or after it
MAX_APGCODE_LENGTH = 1 << 18  # characters in a code that we read
MAX_APGCODE_PERIOD = 10_000  # these three bound an object that we write
MAX_APGCODE_POPULATION = 10_000
MAX_APGCODE_SIDE = 10_000

# Pictures
MAX_PIXELS = 1 << 27
MAX_PICTURE_SIDE = (1 << 16) - 1  # pixels; GIF goes no further, nor does matplotlib 3.9
MIN_SIDE_WITH_AXES = 100
MAX_DOT = 64  # pixels
MAX_PANELS = 400  # of a strip
MAX_FRAMES = 10_000
MAX_MP4_SIDE = 1 << 14  # pixels; the H.264 encoder goes no further
MAX_GIF_FPS = 50  # browsers slow down a GIF that asks for more
MAX_PAGE_GENERATIONS = 10_000
MAX_PAGE_BYTES = 1 << 27  # before compression: some four million nodes
MAX_PAGE_COMPUTED_NODES = 1 << 22  # that a page's script adds to those saved: some 200 MB
MAX_UNDO_STEPS = 1000
MAX_COPIED_RLE_CELLS = 10**6  # past either of these, the window copies a selection as macrocell
MAX_COPIED_RLE_SIDE = 10**9  # Golly edits nothing wider

# Populations and objects
MAX_POINTS = 10**7
MAX_EXTREMA_SPAN = 100_000  # generations that --extrema counts one by one; past it, it searches
MAX_OBJECT_EXTREMA_SPAN = 2000  # the same, when it counts objects
MAX_LISTED_OBJECTS = 10**6  # that `--first` lists, and ships that `lanes` gathers
MAX_OBJECT_PERIOD = 1 << 20
MAX_TILE_CELLS = 1 << 24  # live cells that a census runs together, in one tile of its search

# Building
MAX_REWOUND_PERIOD = 1 << 12  # of an object that `rewind` or `find` has to recognise
MAX_REWOUND_CELLS = 10**5  # cells that `rewind` has to split into objects by their gaps

# Fates
MAX_SOUGHT_PERIOD = 1 << 26  # a longer period is found only if it is a power of two, or is given
MAX_PERIOD_FACTOR = 10**6  # trial division, in search of the least period, goes no further
MAX_MEETINGS = 8  # of parts that are far apart, which `fate` follows past its limit
# A pattern has exploded if it gains this many cells after a meeting, on top of its usual growth.
MAX_GAIN_AFTER_MEETING = 100_000
MAX_ASH_CELLS = 1 << 21  # cells that `fate` separates into objects
MAX_NAMED_CELLS = 250_000  # of the ash whose objects a fate lists
MAX_NAMED_OBJECT = 1000  # cells in any one of those objects
MAX_NEAR_MISS = 1 << 18  # generations in which ships pass so close that each one must be run
MAX_VELOCITIES = 24  # in a growing pattern that is proved
# To write down a proved growth law, we count as many populations as the sum of its parts' periods.
MAX_COUNTED = 1 << 16
MAX_COUNTED_BACK = 1 << 18  # earlier generations that are counted, to find where that law starts
MAX_LAW_PERIOD = 1 << 19  # of a proved law, which is kept as a table with a row for each phase
MAX_CHECKED = 1 << 15  # consecutive generations at which a law that is not proved is checked
# A law that is not proved is fitted to this many consecutive populations at most. They must cover
# degree + 2 of its periods, so this limits the period.
MAX_LAW_SAMPLES = 1 << 14

# Surveys
MAX_SOUPS = 10**12  # soup n of a survey has the seed `seed * MAX_SOUPS + n`
MAX_SURVEY_SIZE = 4096
# A soup has exploded once its population passes this, the area of its square, and twice its first
# population.
MAX_SOUP_POPULATION = 100_000
MAX_NAMED_SOUPS = 1000  # unsettled soups; any more are only counted
