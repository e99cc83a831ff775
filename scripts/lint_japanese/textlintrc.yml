# textlint's preset for technical writing, and where a mathematics book must depart from it.
rules:
  preset-ja-technical-writing:
    max-ten: {max: 4}
    max-comma: false  # its commas are those of 100,000 and of English names
    max-kanji-continuous-len: {max: 10}  # 最大事後確率推定 is one word
    no-mix-dearu-desumasu: {preferInBody: ですます, preferInList: ですます}
    no-exclamation-question-mark: {allowFullWidthQuestion: true}  # votes ask questions
    # Where the English says "may" or "not impossible", the Japanese must say no more.
    ja-no-weak-phrase: false
    no-double-negative-ja: false
    no-doubled-joshi: false  # it refuses 「重みが発散することがあります」 and 「AでもBでも」
    ja-no-successive-word: {allow: ["/Ｘ/", "/^[ァ-ー]$/", 対数]}  # log-log
    # It would write 2乗 and 1次 for the terms 二乗 and 一次.
    arabic-kanji-numbers: false
    ja-unnatural-alphabet: false  # p値 and x軸 are words
