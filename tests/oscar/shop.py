"""A real django-oscar shop: `python shop.py FOLDER PORT`, in an environment of its own."""

import sys
from decimal import Decimal
from pathlib import Path

import django
import oscar
import oscar.defaults
from django.conf import settings
from django.core.management import call_command

folder, port = Path(sys.argv[1]), sys.argv[2]
settings.configure(
    **{name: value for name, value in vars(oscar.defaults).items() if name.isupper()},
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    STATIC_URL="/static/",
    MEDIA_ROOT=folder,
    MEDIA_URL="/media/",
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "shop.sqlite"}},
    # Tables straight from the models, which is ten times quicker than replaying their history.
    MIGRATION_MODULES=type(
        "None", (), {"__contains__": lambda *_: True, "__getitem__": lambda *_: None}
    )(),
    HAYSTACK_CONNECTIONS={
        "default": {
            "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
            "PATH": str(folder / "index"),
        }
    },
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.locale.LocaleMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                    "oscar.apps.search.context_processors.search_form",
                    "oscar.core.context_processors.metadata",
                ]
            },
        }
    ],
)
django.setup()


def routes():
    from django.apps import apps
    from django.urls import include, path

    return [path("", include(apps.get_app_config("oscar").urls[0]))]


def stock():
    """25 coffees at 1000.50, 1001.50, ... and 3 teapots; the first of each is sold out."""
    from oscar.apps.catalogue.models import Product, ProductClass
    from oscar.apps.partner.models import Partner, StockRecord

    goods, partner = ProductClass.objects.create(name="Goods"), Partner.objects.create(name="Us")
    for name, count in (("Single estate coffee from the high plateau", 25), ("Teapot", 3)):
        for number in range(count):
            product = Product.objects.create(title=f"{name}, lot {number}", product_class=goods)
            StockRecord.objects.create(
                product=product,
                partner=partner,
                partner_sku=str(product.pk),
                price=Decimal("1000.50") + number,
                num_in_stock=number,
            )


urlpatterns = routes()
call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
stock()
call_command("rebuild_index", interactive=False, verbosity=0)
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False, skip_checks=True)
