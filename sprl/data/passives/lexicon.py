"""The word lists behind the passivizer's rules. Verbs and nouns are lemmas."""

from sprl.data.inflection import word_set

# States, measures and symmetric relations, and verbs whose commonest senses resist the passive.
NO_PASSIVE = word_set("""
    be have get become remain seem resemble cost weigh last lack fit suit equal total number average mean
    comprise constitute contain consist concern befall behoove let go come wish hope beware include involve deserve
    know flee escape graduate marry date mind feature undergo live die arrive
    make_up bulk_up take_after give_in keep_up
""")
PHRASAL_PASSIVE = word_set("let_down let_in let_out")  # though the verb alone has none
# These verbs have a passive in one sense, which the object picks out: "The deadline was met", but not "Lee was met"
# for "Kim got to know Lee", nor "Raincoats are done" for "They sell raincoats".
ONLY_WITH_OBJECT = {
    verb: word_set(nouns)
    for verb, nouns in {
        "do": "this that it them thing something nothing anything everything lot much same opposite job work task "
        "research study survey analysis review test check calculation story interview repair dish homework deal "
        "business damage harm wrong justice",
        "face": "problem challenge risk threat difficulty issue charge task dilemma choice",
        "invest": "money $ dollar sum million billion fund capital saving time effort lot it",
        "mark": "exam paper test essay occasion anniversary",
        "meet": "requirement standard need demand deadline goal target criterion condition expectation obligation cost",
        "shoot": "me you him her us them man woman people deer film movie video scene photo picture",
        "vote": "it me you him her us them",
        "suffer": "loss setback defeat injury damage casualty effect consequence",
    }.items()
}
# "Lee was joined by Kim" is about company, and "The army was joined by Kim" no longer about enlisting.
ONLY_WITH_PERSON = word_set("join fail")
MANDATIVES = word_set("ask demand insist propose recommend request require suggest urge")  # *that it be read*
REPORTS_TOO = word_set("insist suggest")  # *that it is read*
# "Saved the soup boiling over": the object is an event, though trees hang the participle on the noun.
TAKES_EVENT = word_set("save stop prevent avoid risk like love hate appreciate imagine remember")
# What follows the object of a state belongs to that object, wherever the tree hangs it.
STATES = word_set("precede parallel symbolize imply represent")
CHANGES_AMOUNT = word_set("reduce increase cut raise lower boost improve extend")  # "by 5%" is no second agent
WISHES = word_set("like love prefer want need hate fancy")
PERFORMATIVES = word_set("thank assure promise guarantee tell bet")

# Objects that make one predicate with their verb. Those that passivize freely (*make a decision*) are absent.
IDIOMS = {
    verb: word_set(nouns)
    for verb, nouns in {
        "bear": "fruit name resemblance witness brunt hallmark",
        "bite": "dust bullet",
        "blow": "smoke",
        "break": "wind even",
        "breathe": "sigh",
        "call": "bluff quits shot",
        "carry": "significance weight meaning risk implication connotation",
        "catch": "fire cold sight breath eye glimpse",
        "change": "hand mind course",
        "close": "rank",
        "cry": "wolf foul",
        "develop": "cancer disease eczema fever habit infection rash symptom taste",
        "do": "best utmost trick time",
        "draw": "blank breath",
        "enjoy": "climate popularity reputation",
        "enter": "college school university story picture phase era state",
        "expect": "baby child twin",
        "find": "way utterance expression favor recognition",
        "gain": "height weight ground momentum strength stature speed",
        "give": "chase way birth rise ground damn groan sigh cry laugh shrug smile",
        "hit": "it nail road roof spot bottom fan high low",
        "hitch": "ride lift",
        "hold": "water sway breath tongue ground office",
        "keep": "pace track company distance",
        "kick": "bucket ass butt habit",
        "leave": "lot much town home house room country port office school work job company building ship",
        "lose": "sight track touch face heart ground weight temper patience mind way strength pound kilo",
        "make": "it friend sense way love fun day living coup headline debut landfall team",
        "name": "it",
        "overstate": "it",
        "pass": "congress senate house parliament muster mark",
        "pay": "visit",
        "pick": "impetus momentum speed steam pace",
        "play": "ball host",
        "point": "way",
        "pull": "leg",
        "put": "heart",
        "recover": "loss decline ground",
        "run": "gamut risk course",
        "see": "service action light fit",
        "shake": "hand",
        "spend": "night",
        "spill": "bean",
        "stand": "chance test trial ground",
        "step": "it",
        "take": "place part effect time while shape root hold office issue turn look nap walk shower bath break seat "
        "toll name forever breath offense offence liberty heart",
        "survive": "it",
        "tell": "ceremony conference briefing rally",
        "throw": "towel fit tantrum",
        "wave": "goodbye good-bye bye",
        "work": "wonder magic way",
    }.items()
}
INALIENABLE = word_set("""
    arm back body breath brow ear eye face finger fist foot hair hand head heart knee leg lip mind mouth neck nose
    shoulder throat toe tongue tooth voice ass best way life patience temper job share part
""")

TAKES_MEASURE = word_set("""
    take work run walk drive fly swim travel gain rise fall drop climb jump decline increase decrease grow slip slide
    surge soar plunge tumble advance ease edge hit reach turn measure span stay wait live sleep say yield top
    exceed represent
""")
UNITS = word_set("% percent point cent dollar yen pound ounce ton kilo kilogram inch foot yard meter metre mile km")

# Two objects. "Kim was given a book", but "A book was bought for Kim".
PROMOTES_RECIPIENT = word_set("""
    give offer show tell teach send hand pay promise grant award lend owe deny refuse charge ask serve feed assign
    allow afford issue quote guarantee fine spare bill allot email e-mail mail
""")
RECIPIENT_PREPOSITION = dict.fromkeys(
    word_set("bring write read sell fax forward pass throw deliver show send"), "to"
) | (dict.fromkeys(word_set("buy leave bake build cook make find fetch order pour knit book prepare"), "for"))

# The object is the understood subject of an infinitive, and stays so in the passive: "Kim was urged to go".
TAKES_INFINITIVE = word_set("""
    advise allow ask assign authorize beg believe challenge choose command compel consider convince declare direct
    elect empower enable encourage entitle expect find forbid force hire inspire instruct invite know lead name
    obligate oblige order permit persuade pick press pressure prompt push remind require select send show teach tell
    tempt train trust urge use warn appoint design spur estimate start create build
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

DIRECTIONS = word_set("to into onto from off out up down")
PLACES = word_set("in on with under over through across at")
# The phrase after the object completes these verbs: "put it in water", "provided us with tea".
TAKES_PLACE = word_set("put place keep leave set lay throw cast provide supply fill treat")
TAKES_OF = word_set("""
    accuse advise ask assure clear convict convince cure deprive expect inform notify relieve remind require rid rob
    strip suspect take warn
""")
STAGES_OF_LIFE = word_set("age childhood youth school college university")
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
PERSONAL_PRONOUNS = word_set("i me we us you he him she her it they them")
POSSESSIVES = {"i": "my", "we": "our", "you": "your", "he": "his", "she": "her", "they": "their"}
