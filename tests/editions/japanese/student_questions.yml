# What students type, and the passages that answer it, as in ../web/student_questions.yml.
交差エントロピー: [glossary#term-cross-entropy]
クロスエントロピー: [glossary#term-cross-entropy]
なぜ誤差を二乗するのか: [02-linear-regression#one-penguin, 02-linear-regression#all-the-penguins, start-here#gaussian-noise-gives-squared-error]
確率と尤度の違い: [01-likelihood#probability-and-likelihood]
なぜ尤度の対数をとるのですか: [01-likelihood#products-and-why-we-take-logarithms]
シグモイド関数の微分: [03-logistic-regression#a-model-whose-output-is-a-probability]
外れ値にロバストな損失: [05-other-noise#laplace-noise-gives-absolute-error, 05-other-noise#a-compromise-and-a-step-beyond]
学習率が大きすぎる: [08-finding-the-maximum#gradient-descent-and-its-step-size]
