# Writes expected.csv from the simulated stints.csv. In this folder: Rscript expected.R
suppressMessages(library(glmnet))

stints <- read.csv("stints.csv")
on_court <- function(lineups) t(sapply(strsplit(lineups, " "), function(ids) 1:36 %in% ids)) * 1
home <- on_court(stints$home_players)
away <- on_court(stints$away_players)
minutes <- colSums((home + away) * stints$seconds) / 60

# glmnet brings its own intercept, which is home court in the signed form.
forms <- with(stints, list(
  signed = list(
    x = home - away, free = 0,
    possessions = (home_possessions + away_possessions) / 2, points = home_points - away_points
  ),
  "offense-defense" = list(
    x = rbind(cbind(home, -away, 0.5), cbind(away, -home, -0.5)), free = 1,
    possessions = c(home_possessions, away_possessions), points = c(home_points, away_points)
  )
))

# Ours is sum(w * r^2) + penalty * sum(mix * |b| + (1 - mix) * b^2). glmnet halves and averages the
# error, halves the squared penalty and divides it by sd(y), and rescales penalty.factor to mean 1.
penalised <- function(x, y, w, free, penalty, mix) {
  sd_y <- sqrt(weighted.mean((y - weighted.mean(y, w))^2, w))
  factors <- c(rep(1, ncol(x) - free), rep(0, free))
  l1 <- penalty * mix / (2 * sum(w))
  l2 <- penalty * (1 - mix) * sd_y / sum(w)
  fit <- glmnet(x, y, weights = w, alpha = l1 / (l1 + l2), lambda = (l1 + l2) * mean(factors),
                penalty.factor = factors, standardize = FALSE, thresh = 1e-22, maxit = 1e8)
  as.numeric(coef(fit))
}

least_squares <- function(x, y, w, free, baseline_minutes) {
  rated <- c(rep(minutes >= baseline_minutes, free + 1), rep(TRUE, free))
  replace(numeric(ncol(x) + 1), c(TRUE, rated), coef(lm(y ~ x[, rated], weights = w)))
}

rows <- list()
for (form in names(forms)) for (weighted in c(TRUE, FALSE)) with(forms[[form]], {
  y <- 100 * points / possessions
  w <- if (weighted) possessions else rep(1, length(y))
  penalty <- if (weighted) 1500 else 250
  fits <- list(
    ridge = penalised(x, y, w, free, penalty, 0),
    lasso = penalised(x, y, w, free, penalty, 1),
    "elastic-net" = penalised(x, y, w, free, penalty, 0.7),
    apm = least_squares(x, y, w, free, 250)
  )
  for (model in names(fits)) {
    b <- fits[[model]]
    rows[[length(rows) + 1]] <<- data.frame(
      model, form, weighted, penalty, home_advantage = round(b[if (free) length(b) else 1], 8),
      effects = paste(sprintf("%.8f", b[2:(length(b) - free)]), collapse = " ")
    )
  }
})
write.csv(do.call(rbind, rows), "expected.csv", row.names = FALSE, quote = FALSE)
