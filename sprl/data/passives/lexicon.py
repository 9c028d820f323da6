"""The word lists behind the passivizer's rules. Verbs and nouns are lemmas."""

from sprl.data.inflection import word_set

# States, measures and symmetric relations, and verbs whose commonest senses resist the passive.
NO_PASSIVE = word_set("""
    be have get become remain seem resemble cost weigh last lack fit suit equal total number average mean
    comprise constitute contain consist concern befall behoove let go come wish hope beware include involve deserve
    know flee marry date mind await feature suffer undergo benefit live die arrive
    make_up bulk_up take_after give_in keep_up
""")
# "Lee was joined by Kim" is about company, and "The army was joined by Kim" no longer about enlisting.
ONLY_WITH_PERSON = word_set("join fail")
MANDATIVES = word_set("ask demand insist propose recommend request require suggest urge")  # *that it be read*
WISHES = word_set("like love prefer want need hate fancy")
PERFORMATIVES = word_set("thank assure promise guarantee tell bet")

# Objects that make one predicate with their verb. Those that passivize freely (*make a decision*) are absent.
IDIOMS = {
    verb: word_set(nouns)
    for verb, nouns in {
        "bear": "fruit name resemblance witness brunt",
        "bite": "dust bullet",
        "break": "wind even",
        "breathe": "sigh",
        "call": "bluff quits shot",
        "catch": "fire cold sight breath eye glimpse",
        "change": "hand mind course",
        "close": "rank",
        "cry": "wolf foul",
        "do": "best utmost trick time",
        "draw": "blank breath",
        "enter": "story picture phase era state",
        "face": "music",
        "find": "way",
        "gain": "height weight ground momentum",
        "give": "chase way birth rise ground damn",
        "hit": "nail road roof spot bottom fan high low",
        "hold": "water sway breath tongue ground office",
        "keep": "pace track company",
        "kick": "bucket ass butt habit",
        "leave": "lot much town home house room country port office school work job company building",
        "lose": "sight track touch face heart ground weight temper patience mind way",
        "make": "it friend sense way love fun day living coup headline debut",
        "name": "it",
        "pay": "visit",
        "play": "ball host",
        "pull": "leg",
        "put": "heart",
        "run": "gamut risk course",
        "see": "service action light fit",
        "shake": "hand",
        "spend": "night",
        "spill": "bean",
        "stand": "chance test trial ground",
        "take": "place part effect time while shape root hold office issue turn look nap walk shower bath break seat "
        "toll name forever",
        "survive": "it",
        "tell": "ceremony conference briefing rally",
        "wave": "goodbye good-bye bye",
        "work": "wonder magic way",
    }.items()
}
INALIENABLE = word_set("""
    arm back body breath brow ear eye face finger fist foot hair hand head heart knee leg lip mind mouth neck nose
    shoulder throat toe tongue tooth voice ass best way life patience temper time stay job share part
""")

TAKES_MEASURE = word_set("""
    take work run walk drive fly swim travel gain rise fall drop climb jump decline increase decrease grow slip slide
    surge soar plunge tumble advance ease edge hit reach turn measure span stay wait live sleep say yield top
""")
UNITS = word_set("% percent point cent dollar yen pound ounce ton kilo kilogram inch foot yard meter metre mile km")

# Two objects. "Kim was given a book", but "A book was bought for Kim".
PROMOTES_RECIPIENT = word_set("""
    give offer show tell teach send hand pay promise grant award lend owe deny refuse charge ask serve feed assign
    allow afford issue quote guarantee fine spare bill allot email e-mail mail
""")
RECIPIENT_PREPOSITION = dict.fromkeys(word_set("bring write read sell fax forward pass throw deliver"), "to") | (
    dict.fromkeys(word_set("buy leave bake build cook make find fetch order pour knit book prepare"), "for")
)

# The object is the understood subject of an infinitive, and stays so in the passive: "Kim was urged to go".
TAKES_INFINITIVE = word_set("""
    advise allow ask assign authorize beg believe challenge choose command compel consider convince declare direct
    elect empower enable encourage entitle expect find forbid force hire inspire instruct invite know lead name
    obligate oblige order permit persuade pick press pressure prompt push remind require select send show teach tell
    tempt train trust urge use warn appoint design spur estimate
""")
# The same for a participle, an adjective or a noun: "Kim was kept waiting", "Kim was elected chair".
TAKES_PREDICATE = word_set("""
    appoint believe call catch consider declare deem drive dub elect find hold judge keep label leave make name paint
    pronounce prove put rate render see set term turn take send think
""")
# The object is the hearer of a clause: "Kim was told that it rained".
TAKES_HEARER = word_set(
    "advise ask assure convince inform notify persuade promise reassure remind show teach tell warn"
)

COMPLEMENT_PREPOSITIONS = word_set("to into onto in on from with off out under over through across up down at")
SENTENCE_ADVERBS = word_set("""
    actually apparently basically certainly clearly currently definitely eventually finally frequently generally
    hardly hopefully likely merely normally obviously only possibly potentially presumably previously probably really
    recently reportedly scarcely simply surely typically ultimately undoubtedly usually rarely barely initially
    too though however anyway also either yet then instead again today yesterday tomorrow now
""")
TIMES = word_set("""
    second minute hour day night week weekend month year decade century time while moment morning afternoon evening
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december
""")
LINKS = word_set("result consequence rule matter example such overview part whole aside")  # *as a result*
THIRD_PERSON = word_set("he him his she her hers it its they them their theirs")
