# Simulates ward.csv, and writes R's analysis of it to ward.json. Run it in this folder: Rscript ward.R
suppressMessages({library(ordinal); library(splines); library(jsonlite)})
set.seed(6)
n <- 150; days <- 6; K <- 4  # State 4 is absorbing.
people <- data.frame(id = 1:n, arm = rep(0:1, length.out = n), age = round(rnorm(n, 60, 10), 1),
                     sex = sample(c("F", "M"), n, TRUE), day0 = sample(2:3, n, TRUE))
d <- do.call(rbind, lapply(1:n, function(i) {
  p <- people[i, ]; state <- p$day0; rows <- NULL
  for (day in 1:days) if (state < K) {
    x <- 1.4 * (state - 2) - 0.1 * day - 0.5 * p$arm + 0.03 * (p$age - 60)
    state <- 1 + sum(x + rlogis(1) > c(-1.2, 1, 3)); rows <- rbind(rows, cbind(p, day, state))
  }
  rows
}))
d$state[ave(runif(nrow(d)) < 0.04, d$id, FUN = cumsum) > 0 | d$id == 7] <- NA  # Some patients drop out.
write.csv(d, "ward.csv", row.names = FALSE, na = "", quote = FALSE)

d$previous <- ifelse(d$day == 1, d$day0, d$state[match(paste(d$id, d$day - 1), paste(d$id, d$day))])
d <- d[complete.cases(d), ]; d$y <- factor(d$state, ordered = TRUE)
df <- length(unique(d$id)) - 4  # An intercept, arm, age and sex.
knots <- quantile(d$day, c(.1, .5, .9))
curve <- function(day) ns(day, knots = knots[2], Boundary.knots = knots[-2])
design <- function(formula, data) model.matrix(formula, data)[, -1, drop = FALSE]
slope <- function(f, at) sapply(seq_along(at), function(j) {
  h <- 1e-5 * (seq_along(at) == j); (f(at + h) - f(at - h)) / 2e-5
})

analyse <- function(common, nominal = ~1) {
  common <- update(common, ~ . + I(previous == 2) + I(previous == 3))
  X <- design(common, d); Z <- design(nominal, d)
  m <- if (ncol(Z)) clm(d$y ~ X, nominal = ~Z) else clm(d$y ~ X)
  probabilities <- function(theta, rows) {
    cuts <- seq_along(m$alpha)
    linear <- model.matrix(nominal, rows) %*% t(matrix(theta[cuts], K - 1)) - c(design(common, rows) %*% theta[-cuts])
    below <- cbind(0, plogis(linear), 1); below[, -1] - below[, -(K + 1)]
  }
  occupancy <- function(theta) unlist(lapply(0:1, function(a) {
    now <- outer(people$day0, 1:K, "==") + 0
    sapply(1:days, function(day) {
      after <- now * (col(now) == K)
      for (s in 1:(K - 1)) after <- after + now[, s] * probabilities(theta, data.frame(people[3:4], arm = a, day, previous = s))
      now <<- after; colMeans(after)
    })
  }))
  theta <- coef(m); V <- vcov(m); shares <- occupancy(theta); J <- slope(occupancy, theta)
  scores <- rowsum(slope(function(t) log(probabilities(t, d)[cbind(seq_len(nrow(d)), d$state)]), theta), d$id)
  robust <- V %*% crossprod(scores) %*% V * nrow(scores) / df
  well <- rep(c(-1, 1), each = days * K) * (1:K <= 2)  # Visits in states 1 or 2, treatment minus control.
  spread <- function(V) sqrt(c(well %*% J %*% V %*% t(J) %*% well))
  list(log_likelihood = c(logLik(m)), coefficients = as.list(theta), se = as.list(sqrt(diag(V))),
       robust_se = as.list(sqrt(diag(robust))), shares = shares, shares_se = sqrt(diag(J %*% V %*% t(J))),
       well = sum(well * shares), well_se = spread(V), well_robust_se = spread(robust))
}
score_test <- function() {  # That the arm's effect is the same at each cut, clustered by patient.
  m <- clm(y ~ arm + day + age + sex + factor(previous), data = d)
  X <- design(~ arm + day + age + sex + factor(previous), d)
  each <- function(theta) {
    cuts <- outer(-c(X %*% theta[4:9]), theta[1:3], "+") + outer(d$arm, c(0, theta[10:11]))
    below <- cbind(0, plogis(cuts), 1); rows <- seq_len(nrow(d))
    log(below[cbind(rows, d$state + 1)] - below[cbind(rows, d$state)])
  }
  at <- c(coef(m), 0, 0); H <- numDeriv::hessian(function(theta) sum(each(theta)), at)
  pulls <- (rowsum(slope(each, at), d$id) %*% solve(H))[, 10:11]
  pchisq(c(colSums(pulls) %*% solve(crossprod(pulls), colSums(pulls))), 2, lower.tail = FALSE)
}
profile <- sapply(c(-1.2, 0, 0.3), function(b) {
  c(logLik(clm(y ~ day + age + sex + factor(previous) + offset(b * arm), data = d)))
})
write_json(list(
  df = df,
  score_test = score_test(),
  transitions = as.vector(table(d$arm)),
  profile = profile,
  linear = analyse(~ arm + day + age + sex),
  factor = analyse(~ arm + factor(day, 1:days) + age + sex),
  spline = analyse(~ arm + curve(day) + age + sex),
  visit_by_cut = analyse(~ arm + age + sex, ~day),
  treatment_by_cut = analyse(~ day + age + sex, ~arm),
  treatment_by_visit = analyse(~ arm * day + age + sex),
  everything = analyse(~ I(arm * day) + age + sex, ~ arm + day),
  by_sex = analyse(~ I(arm * (sex == "F")) + I(arm * (sex == "M")) + day + age + sex)[1:3]
), "ward.json", auto_unbox = TRUE, digits = I(9))
